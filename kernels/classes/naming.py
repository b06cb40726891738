"""Giving induced classes the tags of a short lexicon, so that a prior applies to them."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from lateen.data.arrays import Bools, numbered, positions
from lateen.data.categories import Categories, clue, spelling_clues
from lateen.data.corpus import Corpus
from lateen.data.tags.lexicon import FUNCTION_TAGS
from lateen.data.treebank import EMPTY
from lateen.kernels.classes.context import ring_of

# A lexicon of common words lists far fewer of these than their share of the other words.
_ODDS = {"NOUN": 4, "VERB": 4, "PROPN": 4}
_VOTERS, _SHARPNESS, _MOST_VOTERS = 5, 10, 100


def name_classes(corpus: Corpus, classes: Categories, lexicon: Mapping[str, str]) -> Categories:
    """A category for each tag's listed words, and each class's other words under the tag of the likest listed ones."""
    tags, tag_of_entry = numbered(list(lexicon.values()))
    size, numbers = len(classes), {word: number for number, word in enumerate(lexicon)}
    entries = np.array([numbers.get(word, numbers.get(word.lower(), -1)) for word in corpus.vocabulary])[corpus.words]
    induced, listed = corpus.under(classes).tags, entries >= 0

    # Describe each class and each listed word by the categories on either side of it, and by its capitals and digits.
    items = ring_of(corpus, np.where(listed, size + entries, induced), size + len(lexicon))
    text = ring_of(corpus, np.where(listed, size + tag_of_entry[entries], induced), size + len(tags))
    contexts = np.zeros((size + len(lexicon) + 2, 2, size + len(tags) + 2))
    for side, step in enumerate((1, -1)):
        np.add.at(contexts[:, side], (items, np.roll(text, step)), 1)
    shapes = np.zeros((len(contexts), 3))
    shape_of = numbered([spelling_clues(word)[-1] for word in corpus.vocabulary])[1][corpus.words]
    inside = positions(corpus.offsets) > 0
    np.add.at(shapes, (np.where(listed, size + entries, induced)[inside], shape_of[inside]), 1)
    features = np.hstack([contexts.reshape(len(contexts), -1), shapes])
    profiles = np.sqrt(features / np.maximum(features.sum(1, keepdims=True), 1))
    likeness = profiles[:size] @ profiles[size:-2].T

    # It lists nearly all function words, so a class of unlisted words is something else.
    is_open = np.array([tag not in FUNCTION_TAGS for tag in tags])[tag_of_entry]
    likeness *= is_open | ~is_open.any()
    # A rare word has too few contexts to go by, so a dictionary's long tail has no vote.
    by_frequency = np.argsort(-np.bincount(entries[listed], minlength=len(lexicon)), kind="stable")
    likeness[:, by_frequency[is_open[by_frequency]][_MOST_VOTERS:]] = 0
    odds = np.array([_ODDS.get(tag, 1) for tag in tags])[tag_of_entry]
    voters = np.argsort(-likeness, kind="stable")[:, :_VOTERS]
    named = [
        tags[np.bincount(tag_of_entry[chosen], row[chosen] ** _SHARPNESS * odds[chosen]).argmax()]
        for row, chosen in zip(likeness, voters, strict=True)
    ]
    # Classes that hold a listed word in another case follow the lexicon too.
    kept = {key: number for key, number in classes.entries.items() if key.rpartition("\t")[0].lower() not in lexicon}
    listed_words = {clue(word, EMPTY): size + int(tag) for word, tag in zip(lexicon, tag_of_entry, strict=True)}
    categories = Categories.of([*named, *tags], [*named, *tags], kept | listed_words)
    # A class has lost its listed words, and with them the word that it was named after.
    held = corpus.under(categories).tags
    names = [f"{tag} {number}{_commonest(corpus, held == number)}" for number, tag in enumerate(named)]
    return replace(categories, names=[*names, *tags])


def _commonest(corpus: Corpus, chosen: Bools) -> str:
    """The end of a class's name, from its words: a colon and the commonest, if it has any."""
    return f":{corpus.vocabulary[np.bincount(corpus.words[chosen]).argmax()]}" if chosen.any() else ""
