"""The operators of grammar induction. Each takes stages and gives a stage."""

from dataclasses import replace

from lateen.data.corpus import Corpus
from lateen.data.grammar import AnyModel, Counts, Grammar, Prior, View
from lateen.data.grammar.view import Constraint
from lateen.data.reading import Reading
from lateen.kernels import grammar
from lateen.kernels.em import MAX_STEPS, TOLERANCE
from lateen.kernels.monitor import Monitor
from lateen.kernels.search import Problem
from lateen.workflows.stages import inline, join, optimizer, transform


@inline
def no_counts(corpus: Corpus) -> Counts:
    """∅, under which all trees are equally likely."""
    return Counts.empty(corpus.categories)


@inline
def strictly(view: View) -> View:
    """The view under the training constraint, if under any: only a fragment's head may have children outside it."""
    return view if view.constraint == "none" else replace(view, constraint="strict")


@transform
def structural_bias(corpus: Corpus) -> Prior:
    """Preferences that are read off the text, to learn under where there is no prior."""
    return grammar.structural_bias(corpus)


@transform
def harmonic(view: View) -> Counts:
    """A start that prefers short arcs."""
    return grammar.harmonic(view)


@transform
def decode(counts: Counts, view: View, *, seed: int) -> Counts:
    """Forget all but the best trees of a view. On a simple view this is the filter."""
    return grammar.decode(counts, view, seed)


@transform
def symmetrize(counts: Counts, view: View, *, seed: int) -> Counts:
    """Forget which end of each arc is the head."""
    return grammar.symmetrize(counts, view, seed)


@transform
def ablate(counts: Counts, distributions: list[str]) -> Counts:
    """Forget some of `root`, `child` and `stop`."""
    return grammar.ablate(counts, distributions)


@optimizer
def soft_em(
    counts: Counts, view: View, model: AnyModel, steps: int = MAX_STEPS, tolerance: float | None = TOLERANCE,
    *, monitor: Monitor,
) -> Counts:  # fmt: skip
    """EM on expected counts. With no tolerance it takes exactly `steps` steps."""
    return grammar.fit_model(counts, view, model, ["soft"], steps, tolerance, monitor=monitor)


@optimizer
def hard_em(
    counts: Counts, view: View, model: AnyModel, steps: int = MAX_STEPS, tolerance: float | None = TOLERANCE,
    *, seed: int, monitor: Monitor,
) -> Counts:  # fmt: skip
    """EM on the counts of the best trees."""
    return grammar.fit_model(counts, view, model, ["hard"], steps, tolerance, seed, monitor)


@optimizer
def lateen_em(
    counts: Counts, view: View, model: AnyModel, steps: int = MAX_STEPS, tolerance: float | None = TOLERANCE,
    *, seed: int, monitor: Monitor,
) -> Counts:  # fmt: skip
    """Early-switching lateen EM: soft and hard EM take turns whenever a step fails."""
    return grammar.fit_model(counts, view, model, ["soft", "hard"], steps, tolerance, seed, monitor)


@optimizer
def alternating_em(
    counts: Counts, view: View, model: AnyModel, steps: int = MAX_STEPS, tolerance: float = TOLERANCE,
    *, seed: int, monitor: Monitor,
) -> Counts:  # fmt: skip
    """Simple lateen EM: whenever soft EM is stuck, hard EM digs it out, for as long as that pays."""
    return grammar.fit_model(counts, view, model, ["soft", "hard"], steps, tolerance, seed, monitor, alternating=True)


@inline
def lexicalised(view: View, model: AnyModel | None = None, whole_words: bool = False) -> Problem[Counts]:
    """The problem for `optimize` and the combiners. Its solutions are counted for `model`, or for their start's."""
    return grammar.LexicalisedParsing(view, model, whole_words)


@join
def agreed_trees(members: list[Counts], view: View, model: AnyModel) -> Counts:
    """The counts, in the view's own categories, of the trees that the members' consensus gives it."""
    return grammar.agreed_trees(members, view, model)


@join
def consensus(
    members: list[Counts], reading: Reading, prior: Prior | None, constraint: Constraint = "loose"
) -> Grammar:
    """A grammar that parses by the mean of its members' arc posteriors."""
    return Grammar([member.with_tables() for member in members], reading, prior, constraint)


@transform
def parse(learned: Grammar, corpus: Corpus, viterbi: bool) -> list:
    """The heads of a corpus's words, and their posteriors."""
    return list(grammar.parse(learned, corpus, viterbi))
