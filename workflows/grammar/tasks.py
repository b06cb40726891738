"""The grammar-induction tasks that users name."""

from lateen.data.corpus import MAX_WORDS
from lateen.data.grammar import MODELS
from lateen.workflows.grammar import networks
from lateen.workflows.grammar.induce import induce
from lateen.workflows.grammar.job import NetworkJob
from lateen.workflows.grammar.operators import decode, hard_em, harmonic, lateen_em, soft_em
from lateen.workflows.grammar.text import Text
from lateen.workflows.stages import Stage
from lateen.workflows.stages.options import choice_option, number_option

OPTIMIZERS = {"soft": soft_em, "hard": hard_em, "lateen": lateen_em}
STARTS = ("uniform", "harmonic", "random")


def start_on(view: Stage, text: Text, kind: str) -> Stage:
    """One of STARTS."""
    if kind == "uniform":
        return text.nothing
    return harmonic(view) if kind == "harmonic" else decode(text.nothing, view).named("random trees")


class Induce(NetworkJob):
    """The most accurate network for the tags at hand, or for plain text."""

    is_soft = True

    def network(self, text: Text) -> list[Stage]:
        return induce(text)


class EM(NetworkJob):
    """A single run of EM on whole sentences."""

    model = choice_option("dbm3", list(MODELS), "The model.")
    objective = choice_option("soft", list(OPTIMIZERS), "Expected counts, best trees, or both in turn.")
    start = choice_option("random", STARTS, "Equal probabilities, short arcs, or the counts of random trees.")
    max_length = number_option(networks.LONG, "Learn from sentences of up to this many words.", 1, MAX_WORDS)
    iterations = number_option(None, "Take exactly this many steps. Default: until EM converges.")

    def network(self, text: Text) -> Stage:
        if text.corpora:
            text.corpora.up_to(self.max_length)
        view = text.raw(self.max_length)
        exact = {} if self.iterations is None else {"steps": self.iterations, "tolerance": None}
        learned = OPTIMIZERS[self.objective](start_on(view, text, self.start), view, MODELS[self.model], **exact)
        return learned.named(f"{self.objective} EM")


class _ForkJoin(NetworkJob):
    levels = number_option(networks.SHORT, "The longest fragment, in words, before the adaptor.", 1, networks.LONG)


class FJ(_ForkJoin):
    """Fork/join: one inductor, from nothing."""

    def network(self, text: Text) -> Stage:
        return networks.adaptor(networks.fj(text, self.levels), text)


class IFJ(_ForkJoin):
    """Iterated fork/join: a chain of inductors over ever longer fragments."""

    def network(self, text: Text) -> Stage:
        return networks.adaptor(networks.ifj(text, self.levels), text)


class GIFJ(_ForkJoin):
    """Grounded iterated fork/join: each link of the chain is joined with a fresh start."""

    def network(self, text: Text) -> Stage:
        return networks.adaptor(networks.gifj(text, self.levels), text)


class GT(_ForkJoin):
    """GIFJ with iterative combiners and a ground that is learned from simple sentences."""

    def network(self, text: Text) -> Stage:
        return networks.adaptor(networks.gt(text, self.levels), text)


class CombinedSystem(_ForkJoin):
    """An iterative combiner over IFJ, GT and a single sparse model."""

    def network(self, text: Text) -> Stage:
        return networks.combined_system(text, self.levels)
