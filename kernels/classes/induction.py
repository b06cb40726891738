"""Word classes for a corpus, with a rule for the words that it lacks."""

from collections import Counter, defaultdict

import numpy as np

from lateen.data.arrays import Ints, numbered, positions
from lateen.data.categories import Categories, clue, spelling_clues
from lateen.data.corpus import Corpus
from lateen.data.treebank import EMPTY
from lateen.kernels.classes.context import ring_of
from lateen.kernels.classes.exchange import Neighbours, exchange_pass
from lateen.kernels.monitor import Monitor

_MAX_PASSES = 30
_RARE = 2
_WORDS_FOR_A_SPELLING_RULE = 3


def induce_classes(corpus: Corpus, size: int, seed: int = 0, monitor: Monitor | None = None) -> Categories:
    """Up to `size` classes, each named after its commonest word. Look words up with the tag EMPTY.

    An unseen word gets the class of most rare words with its shape and ending.
    """
    words, tokens = _folded(corpus)
    frequencies = np.bincount(tokens, minlength=len(words))
    classes = _cluster(ring_of(corpus, tokens, len(words)), words, size, seed, monitor or Monitor())

    by_frequency = np.argsort(-frequencies, kind="stable")
    used, firsts = np.unique(classes[by_frequency], return_index=True)
    classes = np.argsort(np.argsort(firsts))[np.searchsorted(used, classes)]
    names = [f"{number}:{words[word]}" for number, word in enumerate(by_frequency[np.sort(firsts)])]

    votes: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for word in np.flatnonzero(frequencies <= max(_RARE, frequencies.min())).tolist():
        for spelling in (*spelling_clues(words[word]), ""):
            votes[spelling][int(classes[word])] += 1
    rules = {
        spelling: tally.most_common(1)[0][0]
        for spelling, tally in votes.items()
        if tally.total() >= _WORDS_FOR_A_SPELLING_RULE or not spelling
    }
    entries = rules | dict(zip(words, classes.tolist(), strict=True))
    return Categories.of(names, names, {clue(key, EMPTY): number for key, number in entries.items()})


def _folded(corpus: Corpus) -> tuple[list[str], Ints]:
    """Word types, and each token's. A capitalised word counts as its lower-case form unless it is the commoner."""
    inside = corpus.words[positions(corpus.offsets) > 0]
    counts = dict(zip(corpus.vocabulary, np.bincount(inside, minlength=len(corpus.vocabulary)).tolist(), strict=True))
    present, tokens = np.unique(corpus.words, return_inverse=True)
    spellings = [corpus.vocabulary[word] for word in present.tolist()]
    words, types = numbered([w.lower() if counts.get(w.lower(), -1) >= counts[w] else w for w in spellings])
    return words, types[tokens]


def _cluster(text: Ints, words: list[str], size: int, seed: int, monitor: Monitor) -> Ints:
    count = len(words)
    before, after = (Neighbours.of(text, np.roll(text, shift), count + 2) for shift in (1, -1))
    clues = [spelling_clues(word) for word in [*words, " ", " "]]
    features = [f"{at}{found[at] if len(found) >= -at else ''}" for found in clues for at in (-1, -3)]
    spellings = numbered(features)[1].reshape(-1, 2)
    counts = np.arange(len(text) + 1.0)
    x_log_x = counts * np.log(np.maximum(counts, 1))

    # The commonest words found the classes, and the others start together.
    noise = np.random.default_rng(seed).lognormal(0, 0.5, count)
    order = np.argsort(-np.bincount(text, minlength=count)[:count] * noise)
    classes = np.full(count + 2, size - 1)
    classes[order[: size - 1]], classes[count:] = np.arange(min(count, size - 1)), (size, size + 1)
    for number in range(_MAX_PASSES):
        moved = exchange_pass(before, after, spellings, order, size, classes, x_log_x)
        monitor.step((number + 1) / _MAX_PASSES, words_moved=moved)
        if moved <= count / 1000:
            break
    return classes[:count]
