"""The operators of curricula. Each takes stages and gives a stage."""

from typing import Any

from lateen.data.arrays import Floats, Ints
from lateen.data.corpus import Corpus
from lateen.data.curricula import Guard, Trees
from lateen.data.grammar import AnyModel, Counts, Grammar, View
from lateen.data.reading import Reading
from lateen.kernels import curricula, grammar
from lateen.kernels.curricula.held_out import on_the_terms_of, tenth_apart
from lateen.kernels.curricula.weightings import Weighting
from lateen.kernels.monitor import Monitor
from lateen.workflows.stages import inline, optimizer, transform


@inline
def part_of(view: View, held_out: bool, seed: int) -> View:
    """A seeded tenth of a view, or the rest."""
    return tenth_apart(view, seed)[held_out]


@inline
def dev_view(view: View, dev: Corpus) -> View:
    """The user's held-out text, read as a view's is."""
    return on_the_terms_of(view, dev)


@optimizer
def lesson(
    counts: Counts, view: View, dev: View | None, model: AnyModel, guard: Guard,
    weighting: Weighting, length: int, decay: float, *, monitor: Monitor,
) -> Counts:  # fmt: skip
    """A stage of a curriculum: a few steps of EM on weighted sentences."""
    return curricula.learn_lesson(counts, view, dev, model, guard, weighting, length, decay, monitor)


@optimizer
def last_lesson(
    counts: Counts, view: View, dev: View | None, model: AnyModel, smoothing: float, *, monitor: Monitor
) -> Counts:
    """The end of a curriculum: EM on all sentences alike."""
    return curricula.learn_everything(counts, view, dev, model, smoothing, monitor)


@transform
def evaluate_stage(counts: Counts, dev: View, reading: Reading, test: Corpus, viterbi: bool) -> list:
    """A stage's held-out cross-entropy, and its heads for the test text."""
    heads = grammar.parse(Grammar([counts], reading, dev.prior), test, viterbi).heads
    return [curricula.held_out_cross_entropy(counts, dev), heads.astype("int16")]


@transform
def synthetic_start(corpus: Corpus, start: str) -> Any:
    """Where every curriculum on some sampled sentences begins."""
    return curricula.first_tallies(corpus, start)


@optimizer
def synthetic_lesson(learned: Any, corpus: Corpus, entries: Ints, stage: int, guard: Guard, *, monitor: Monitor) -> Any:
    """A stage of a curriculum on sampled sentences."""
    return curricula.learn_admitted(learned, corpus, entries, stage, guard, monitor)


@transform
def measure_stages(stages: list, training: Trees, entries: Ints, test: Trees, target: Floats, draws: Trees) -> dict:
    """The accuracy of each stage, and its distances to the target."""
    return curricula.follow(stages, training, entries, test, target, draws)


@transform
def rule_histories(trees: Trees) -> dict:
    """How a treebank's rules come in with the length of its sentences."""
    return curricula.analyse(trees)
