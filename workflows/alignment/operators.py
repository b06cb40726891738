"""The operators of alignment. A value for both directions is a list, which begins with the one for the target."""

from lateen.data.alignment import CONFIGURATIONS, Beliefs, Bitext, Links, Senses
from lateen.data.alignment.projection import Guide, ProjectionCounts
from lateen.data.alignment.questions import Questions, Ranker
from lateen.data.arrays import Bools, Floats, Ints
from lateen.data.grammar import Counts, Model, View
from lateen.kernels import alignment
from lateen.kernels.monitor import Monitor
from lateen.workflows.stages import inline, join, optimizer, transform


@inline
def swapped(bitext: Bitext) -> Bitext:
    return bitext.swapped()


@optimizer
def model_1(bitext: Bitext, *, monitor: Monitor) -> Senses:
    """IBM Model 1, generating the target."""
    return alignment.model_1(bitext, monitor=monitor)


@optimizer
def word_aligner(bitext: Bitext, start: list[Senses], jump_power: float, *, monitor: Monitor) -> list[Senses]:
    """An HMM for each direction, trained together."""
    return alignment.align_words(bitext, start, jump_power=jump_power, monitor=monitor)


@optimizer
def tree_aligner(
    bitext: Bitext, heads: list[Ints], start: list[Senses], backward: bool, allowed: list[str], *, monitor: Monitor
) -> Beliefs:
    """Quasi-synchronous EM in one direction, given the source's and the target's heads."""
    ours, theirs = int(backward), 1 - backward
    text = bitext.swapped() if backward else bitext
    found = alignment.align_trees(
        text, heads[ours], heads[theirs], start[ours], start[theirs], allowed, monitor=monitor
    )
    uses = dict(zip(CONFIGURATIONS, found.uses.tolist(), strict=True))
    monitor.note(cross_entropy=found.cross_entropy, uses=uses, impossible=found.impossible)
    return found.beliefs


@inline
def beliefs(directions: list[Senses]) -> list[Beliefs]:
    return [senses.beliefs for senses in directions]


@join
def symmetrise_links(bitext: Bitext, directions: list[Beliefs]) -> Links:
    """The links that are likely enough, on the mean of both directions."""
    return alignment.symmetrised(bitext, directions[0], directions[1])


@transform
def guide(bitext: Bitext, source_heads: Ints, senses: list[Senses], words: Bools) -> Guide:
    """The source's trees, and a few senses for each of the target's `words`."""
    return alignment.guide_of(bitext, source_heads, senses[0], words)


@optimizer
def guided_em(view: View, senses: Guide, model: Model, allowed: list[str], *, monitor: Monitor) -> ProjectionCounts:
    """Quasi-synchronous EM over the target's trees and senses."""
    return alignment.project(alignment.synchronous_start(view.corpus), view, senses, model, allowed, monitor=monitor)


@inline
def monolingual(counts: ProjectionCounts) -> Counts:
    return counts.grammar


@transform
def projected_arcs(
    view: View, bitext: Bitext, source_heads: Ints, links: Links, words: Bools, whole_trees: bool
) -> View:
    """A view whose known heads are those that one-to-one links carry over."""
    heads = alignment.projected_heads(bitext, source_heads, links, words)
    return View(alignment.with_heads(view.corpus, heads, whole_trees), view.prior, "none")


@optimizer
def ranker_em(text: Questions, correct: Bools, lexical: bool, *, monitor: Monitor) -> Ranker:
    """EM on the probability of each question given its correct answers."""
    return alignment.train_ranker(text, correct, lexical, monitor=monitor)


@transform
def score_answers(ranker: Ranker, text: Questions) -> Floats:
    """log p(question | candidate)."""
    return alignment.answer_scores(ranker, text)
