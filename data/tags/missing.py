"""Tags for the words that lack one, from the tagged rest of the same text."""

from collections.abc import Callable

import numpy as np

from lateen.data.arrays import Bools, Floats
from lateen.data.categories import spelling_clues
from lateen.data.column import Column
from lateen.data.errors import counted, excerpt, notify
from lateen.data.tags import tagsets
from lateen.data.treebank import EMPTY, Treebank, composed

_ENOUGH_TO_LEARN_FROM = 2000
_ROUNDS = 2


def completed_tags(treebank: Treebank, column: str) -> Column:
    """`tag_column`, with a guess for each missing or stray tag, unless too little of the text is tagged."""
    if ("completed tags", column) not in treebank.derived:
        tags = tagsets.tag_column(treebank, column)
        missing = tags.test(EMPTY.__eq__)
        if (count := int(missing.sum())) and len(missing) - count >= min(count, _ENOUGH_TO_LEARN_FROM):
            tags = _guessed(treebank, tags, missing)
            _tell(treebank, column, missing, "guessed from the rest of the text")
        treebank.derived["completed tags", column] = tags
    return treebank.derived["completed tags", column]


def _guessed(treebank: Treebank, tags: Column, missing: Bools) -> Column:
    """By a tag's chance given the word or its spelling, and given the tags on either side."""
    known, is_mark = tags.take(~missing), tagsets.punctuation(treebank)
    forms, size = treebank.column("forms").map(composed), len(known.names)
    chances = np.zeros((len(missing), size), np.float32)
    chances[np.flatnonzero(~missing), known.numbers] = 1
    usual = chances.sum(axis=0) / chances.sum()

    def counts_by(clues: Column) -> Floats:
        counts = np.zeros((len(clues.names), size), np.float32)
        np.add.at(counts, (clues.numbers[~missing], known.numbers), 1)
        return counts[clues.numbers[missing]]

    # Each clue is smoothed by the vaguer one before it.
    by_word = usual
    for clue in (*(_spelling(depth) for depth in range(1, 5)), str.lower, str):
        counts = counts_by(forms.map(clue))
        by_word = (counts + by_word) / (counts.sum(axis=1, keepdims=True) + 1)
    names_a_mark = np.bincount(known.numbers, is_mark[~missing], size) > np.bincount(known.numbers, None, size) / 2
    by_word = by_word * np.where(names_a_mark == is_mark[missing, None], 1, 1e-6)

    pairs = chances[:-1].T @ chances[1:] + usual[:, None] * usual
    affinity = pairs * pairs.sum() / np.outer(pairs.sum(axis=1), pairs.sum(axis=0))
    places, scores = np.flatnonzero(missing), by_word
    for _ in range(_ROUNDS):
        chances[places] = scores / scores.sum(axis=1, keepdims=True)
        scores = by_word * (chances[places - 1] @ affinity) * (chances[(places + 1) % len(missing)] @ affinity.T)
    numbers = np.empty(len(missing), np.int32)
    numbers[~missing], numbers[missing] = known.numbers, scores.argmax(axis=1)
    return Column(known.names, numbers)


def _spelling(depth: int) -> Callable[[str], str]:
    """The word's shape, and from depth 2 on ever more of its ending."""
    return lambda word: spelling_clues(word)[-depth:][0]


def tell_of_stray_tags(treebank: Treebank, column: str) -> None:
    """For a learner that can do without them."""
    stray = tagsets.tag_column(treebank, column).test(EMPTY.__eq__) & _written(treebank, column).test(EMPTY.__ne__)
    if stray.any():
        _tell(treebank, column, stray, "left out")


def _written(treebank: Treebank, column: str) -> Column:
    tags = treebank.column("xpos" if column == "xpos" else "upos")
    return tags.where(tags.test(EMPTY.__ne__), treebank.column("xpos"))


def _tell(treebank: Treebank, column: str, missing: Bools, fate: str) -> None:
    written = _written(treebank, column)[first := int(missing.argmax())]
    found = "no tag here" if written == EMPTY else f"{excerpt(written)} is not a UPOS tag"
    notify(treebank.error(first, f"{found}; {counted(np.count_nonzero(missing), 'tag was', 'tags were')} {fate}"))
