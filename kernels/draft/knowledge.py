"""What a user might know of a donor's text: nothing, a word list, a dictionary, or tags on some words or on all."""

from typing import NamedTuple

import numpy as np

from lateen.data.arrays import Bools, owners
from lateen.data.column import Column
from lateen.data.draft.donors import Donor
from lateen.data.draft.tokens import PUNCT, TAGS
from lateen.data.tags.lexicon import Lexicon

KINDS = ("nothing", "word list", "dictionary", "some tags", "all tags")


class Knowledge(NamedTuple):
    tagged: Bools
    lexicon: Lexicon


def knowledge_of(donor: Donor, kind: str, rng: np.random.Generator) -> Knowledge:
    tagged = np.full(len(donor.tags), kind == "all tags")
    if kind == "some tags":
        units = owners(donor.offsets) if rng.random() < 0.7 else np.arange(len(tagged))
        tagged = rng.random(len(tagged))[units] < 0.003 ** rng.random()
    if kind == "word list":
        return Knowledge(tagged, word_list(donor, round(rng.lognormal(np.log(120), 1)), rng.random() < 0.25))
    return Knowledge(tagged, _dictionary(donor, rng) if kind == "dictionary" else {})


def word_list(donor: Donor, size: int, ambiguous: bool = False) -> Lexicon:
    """The commonest words, each with its commonest tag, or with all that it often has."""
    words, counts = _tag_counts(donor, donor.forms)
    chosen = np.argsort(-counts.sum(1), kind="stable")[:size]
    kept = counts >= np.maximum(counts.max(1, keepdims=True) * (0.1 if ambiguous else 1), 1)
    entries = {words[word]: [TAGS[tag] for tag in np.flatnonzero(kept[word])] for word in chosen if kept[word].any()}
    return entries if ambiguous else {word: tags[:1] for word, tags in entries.items()}


def _dictionary(donor: Donor, rng: np.random.Generator) -> Lexicon:
    """Some of the headwords or of the forms, the commoner the likelier, with all their tags and a few wrong ones."""
    words, counts = _tag_counts(donor, donor.lemmas if rng.random() < 0.6 else donor.forms)
    if rng.random() < 0.3:
        counts[:, [TAGS.index("PROPN"), TAGS.index("NUM"), TAGS.index("X")]] = 0
    chances = rng.uniform(0.1, 1) * counts.sum(1) ** rng.uniform(0, 0.7)
    listed = counts > 0
    strays = np.flatnonzero(rng.random(len(words)) < rng.uniform(0, 0.1))
    listed[strays, rng.choice([TAGS.index(tag) for tag in ("NOUN", "VERB", "ADJ", "ADV")], len(strays))] = True
    chosen = np.flatnonzero((rng.random(len(words)) < chances) & counts.any(1))
    return {words[word]: [TAGS[tag] for tag in np.flatnonzero(listed[word])] for word in chosen}


def _tag_counts(donor: Donor, spellings: Column) -> tuple[list[str], np.ndarray]:
    types, is_word = spellings.map(str.lower), donor.tags != PUNCT
    counts = np.zeros((len(types.names), len(TAGS)))
    np.add.at(counts, (types.numbers[is_word], donor.tags[is_word]), 1)
    return types.names, counts
