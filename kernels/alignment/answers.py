"""Ranking answers by p(question | candidate), summed over alignments (after Wang, Smith and Mitamura 2007).

A question's word picks a configuration given its label, and a sense. The base model then draws its tag and entity type
given the sense's. With lexical features it may instead copy the sense's word or stem, or ask about its entity type.
"""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from lateen.data.alignment import CONFIGURATIONS, NULL
from lateen.data.alignment.questions import ParsedSentences, Questions, Ranker
from lateen.data.arrays import Bools, Floats, Ints, offsets_of, owners, positions
from lateen.data.column import Column
from lateen.kernels.alignment.configurations import KINDS, WALL, permitted, relations
from lateen.kernels.alignment.known_tree import Arcs, SenseTrees
from lateen.kernels.alignment.tallies import tally
from lateen.kernels.em import Step, run_em
from lateen.kernels.monitor import Monitor
from lateen.kernels.pieces import groups_of

STEPS = 5
_STEM_LETTERS, _ASKING_WORDS = 4, 12
_PAIRS_AT_ONCE = 200_000
_WAYS = 4
"""To generate a word: by its tag and entity type, as a copy, from the stem, or as a question word."""
_POSITION_MARK = re.compile(r"^[BIES]-|-[BIES]$")
_SMOOTHING = 100.0


def train_ranker(
    text: Questions, correct: Bools, lexical: bool = True, steps: int = STEPS, monitor: Monitor | None = None
) -> Ranker:
    """EM on each question with each of its correct candidates."""
    asked, offered = _columns(text.questions), _columns(text.candidates)
    tallies = {name: asked[name].counts() + offered[name].counts() for name in asked}
    names = {name: sorted(tally) for name, tally in tallies.items()}
    openers = Counter(asked["word"][token] for token in np.flatnonzero(positions(text.questions.offsets) < 2))
    names["asking"] = [word for word, _ in openers.most_common(_ASKING_WORDS)]
    frequencies = {name: np.array([*(tallies[name][key] for key in names[name]), 0]) for name in ("word", "stem")}
    ranker = Ranker(names, frequencies, lexical)
    coded, chosen = _Coded(ranker, text), np.flatnonzero(correct)
    words = np.diff(text.questions.offsets)[owners(text.offsets)[chosen]].sum()

    def evaluate(counts: dict[str, Floats]) -> dict[str, Step]:
        log_totals, expected = _expect(coded, chosen, counts)
        return {"cross_entropy": Step(-log_totals.sum() / np.log(2) / words, expected)}

    return replace(ranker, counts=frequencies | run_em(coded.no_counts(), evaluate, monitor, steps, None)[0])


def answer_scores(ranker: Ranker, text: Questions) -> Floats:
    """log p(question | candidate) for each candidate."""
    return _expect(_Coded(ranker, text), np.arange(text.offsets[-1]), ranker.counts)[0]


def _expect(coded: "_Coded", chosen: Ints, counts: dict[str, Floats]) -> tuple[Floats, dict[str, Floats]]:
    """The log probability of each chosen candidate's question, and the expected counts."""
    text, tables = coded.text, {name: _estimate(counts[name]) for name in coded.shapes}
    tables["configuration"] = _estimate(counts["configuration"], permitted(CONFIGURATIONS)[:, None])
    lengths = np.maximum(np.diff(text.questions.offsets)[owners(text.offsets)], np.diff(text.candidates.offsets))
    # Each batch is laid out anew at every step, so that memory does not grow with the text.
    log_totals, expected = np.empty(len(chosen)), coded.no_counts()
    for batch in groups_of(lengths[chosen], _PAIRS_AT_ONCE):
        log_totals[batch], part = _Pairs(coded, chosen[batch]).expect(tables)
        for name in expected:
            expected[name] += part[name]
    return log_totals, expected


def _columns(sentences: ParsedSentences) -> dict[str, Column]:
    words = Column.of(sentences.words).map(str.lower)
    return {
        "word": words,
        "stem": words.map(lambda word: word[:_STEM_LETTERS]),
        "tag": Column.of(sentences.tags),
        "label": Column.of(sentences.labels),
        "entity": Column.of(sentences.entities).map(lambda entity: _POSITION_MARK.sub("", entity)),
    }


class _Coded:
    """A text's columns as numbers. Whatever the ranker has not seen is numbered after all that it has."""

    def __init__(self, ranker: Ranker, text: Questions) -> None:
        self.ranker, self.text = ranker, text
        numbers = {name: {key: number for number, key in enumerate(keys)} for name, keys in ranker.names.items()}

        def coded(name: str, column: Column) -> Ints:
            return np.array([numbers[name].setdefault(key, len(numbers[name])) for key in column.names])[column.numbers]

        asked, offered = _columns(text.questions), _columns(text.candidates)
        self.asked = {name: coded(name, column) for name, column in (asked | {"asking": asked["word"]}).items()}
        self.offered = {name: coded(name, column) for name, column in offered.items()}

        # Every table has a row and a column for the unseen, and a last row for NULL.
        self.sizes = size = {name: len(keys) for name, keys in ranker.names.items()}
        self.shapes = {
            "configuration": (2, size["label"] + 1, KINDS),
            "tag": (size["tag"] + 2, size["tag"] + 1),
            "entity": (size["entity"] + 2, size["entity"] + 1),
            "asking": (size["entity"] + 2, size["asking"] + 1),
            "way": (size["tag"] + 2, _WAYS),
        }

    def no_counts(self) -> dict[str, Floats]:
        return {name: np.zeros(shape) for name, shape in self.shapes.items()}


class _Pairs:
    """Some candidates, each with its question, all of whose words may have any sense."""

    def __init__(self, coded: _Coded, chosen: Ints) -> None:
        text, ranker, size = coded.text, coded.ranker, coded.sizes
        asked, offsets = text.questions.tokens_of(owners(text.offsets)[chosen])
        offered, source_offsets = text.candidates.tokens_of(chosen)
        sense_offsets = offsets_of(np.diff(source_offsets)[owners(offsets)] + 1)
        senses, tokens = positions(sense_offsets), owners(sense_offsets)
        self.trees = SenseTrees(text.questions.heads[asked], offsets, senses, sense_offsets)

        sources, linked = offered[source_offsets[owners(offsets)][tokens] + senses - 1], senses != NULL
        ours = {name: np.minimum(column, size[name])[asked[tokens]] for name, column in coded.asked.items()}
        theirs = {
            name: np.where(linked, np.minimum(column, size[name])[sources], size[name] + 1)
            for name, column in coded.offered.items()
        }
        labels = ours["label"][sense_offsets[:-1]]
        self._arcs = _arcs(self.trees, labels, size["label"] + 1, text.candidates.heads[offered], source_offsets)
        self._cells = {
            "tag": theirs["tag"] * (size["tag"] + 1) + ours["tag"],
            "entity": theirs["entity"] * (size["entity"] + 1) + ours["entity"],
            "asking": theirs["entity"] * (size["asking"] + 1) + ours["asking"],
            "way": theirs["tag"] * _WAYS + np.arange(_WAYS)[:, None],
        }
        word, stem = (
            (ranker.counts[name][ours[name]] + 1) / (ranker.counts[name] + 1).sum() for name in ("word", "stem")
        )
        same_word, same_stem = (
            linked & (coded.asked[name][asked[tokens]] == coded.offered[name][sources]) for name in ("word", "stem")
        )
        self._unigram = word
        self._lexical = np.array([same_word, same_stem * word / stem, ours["asking"] < size["asking"]]) * ranker.lexical

    def expect(self, tables: dict[str, Floats]) -> tuple[Floats, dict[str, Floats]]:
        p = {name: tables[name].take(cells) for name, cells in self._cells.items()}
        ways = p["way"] * np.vstack([p["tag"] * p["entity"] * self._unigram, self._lexical])
        ways[-1] *= p["asking"]
        sums = self.trees.sum(self._arcs, tables["configuration"], ways.sum(axis=0))
        ways *= sums.senses / ways.sum(axis=0)
        used = {"tag": ways[0], "entity": ways[0], "asking": ways[-1], "way": ways}
        counts = {name: tally(cells, used[name], *tables[name].shape) for name, cells in self._cells.items()}
        return sums.log_totals, counts | {"configuration": sums.counts}


def _arcs(questions: SenseTrees, labels: Ints, label_count: int, heads: Ints, offsets: Ints) -> Arcs:
    """A question's words share their candidate's matrix, which has a row for the wall and then one for each sense."""
    widths, pairs = np.diff(offsets) + 1, owners(questions.offsets)
    starts = offsets_of((widths + 1) * widths)
    rows, senses = np.divmod(positions(starts), widths[owners(starts)])
    found = relations(heads, offsets, owners(starts), rows + WALL, senses)
    rules = (rows + WALL == NULL) * label_count * KINDS + found.kinds
    return Arcs(starts[pairs] + (questions.above >= 0) * widths[pairs], labels * KINDS, rules, 1 / found.sizes)


def _estimate(counts: Floats, possible: Bools | bool = True) -> Floats:
    """Distributions over the last axis, each leaning on the sum over the axis before."""
    overall = (counts.sum(axis=-2, keepdims=True) + 1) * possible
    leaning = counts + _SMOOTHING * overall / overall.sum(axis=-1, keepdims=True)
    return leaning / leaning.sum(axis=-1, keepdims=True)
