"""The grammar-induction tasks that users name."""

from collections.abc import Callable
from dataclasses import replace

from lateen.data.corpus import MAX_WORDS
from lateen.data.errors import notify
from lateen.workflows.grammar import networks
from lateen.workflows.grammar.corpora import Corpora
from lateen.workflows.grammar.induce import induce
from lateen.workflows.grammar.job import NetworkJob
from lateen.workflows.grammar.models import model_named
from lateen.workflows.grammar.operators import alternating_em, hard_em, lateen_em, soft_em
from lateen.workflows.grammar.options import model_option, smoothing_option, without_option
from lateen.workflows.grammar.starts import STARTS, start_on
from lateen.workflows.grammar.text import Text, in_pieces
from lateen.workflows.stages import Stage
from lateen.workflows.stages.options import choice_option, number_option, refuse_unused

OPTIMIZERS = {"soft": soft_em, "hard": hard_em, "lateen": lateen_em, "alternating": alternating_em}


class Induce(NetworkJob):
    """The most accurate network for the tags at hand, or for plain text."""

    model = model_option("rich")
    smoothing = smoothing_option()

    is_soft = True

    def network(self, text: Text) -> list[Stage]:
        return induce(text, model_named(self.model, self.smoothing), self.classes)


class _Ablatable(NetworkJob):
    model = model_option("dbm3")
    smoothing = smoothing_option()
    without = without_option("punctuation")

    def text_over(self, corpora: Corpora, seed: int) -> Text:
        text = super().text_over(corpora, seed)
        return replace(text, constraint="none") if "punctuation" in self.without.split("+") else text


class EM(_Ablatable):
    """A single run of EM on whole sentences."""

    objective = choice_option(
        "soft", list(OPTIMIZERS), "Expected counts; best trees; or both, switching at a failed step or when stuck."
    )
    start = choice_option("random", STARTS, "Equal probabilities, short arcs, or the counts of random trees.")
    max_length = number_option(networks.LONG, "Learn from sentences of up to this many words.", 1, MAX_WORDS)
    iterations = number_option(None, "Take exactly this many steps. Default: until EM converges.")

    def network(self, text: Text) -> Stage:
        if text.corpora:
            text.corpora.up_to(self.max_length)
        if self.objective == "alternating":
            refuse_unused(self, ["iterations"], "with --objective alternating, which switches only once EM converges")
        view, model = text.raw(self.max_length), model_named(self.model, self.smoothing)
        exact = {} if self.iterations is None else {"steps": self.iterations, "tolerance": None}
        learned = OPTIMIZERS[self.objective](start_on(view, text, self.start), view, model, **exact)
        return learned.named(f"{self.objective} EM")


class _ForkJoin(_Ablatable):
    levels = number_option(networks.SHORT, "The longest fragment, in words, before the adaptor.", 1, networks.LONG)
    without = without_option("filter", "symmetrizer", "punctuation", "stems", "refit", "departures")

    def text_over(self, corpora: Corpora, seed: int) -> Text:
        text, corpus = super().text_over(corpora, seed), corpora.training
        if not len(corpus.words) or corpus.is_within(networks.LONG).any():
            return text
        cause = f"every sentence has over {networks.LONG} words, so learning uses pieces of {networks.SHORT}"
        notify(corpora.training_text.error(0, cause))
        return replace(text, corpus=in_pieces(text.corpus, networks.SHORT))

    @property
    def design(self) -> networks.Design:
        left_out = self.without.replace("departures", "stems+refit").split("+")
        parts = {part: part not in left_out for part in ("filter", "symmetrizer", "stems", "refit")}
        return networks.Design(model_named(self.model, self.smoothing), model_named("dbm0", self.smoothing), **parts)

    def adapted(self, network: Callable[[Text, int, networks.Design], Stage], text: Text) -> Stage:
        return networks.adaptor(network(text, self.levels, self.design), text, design=self.design)


class FJ(_ForkJoin):
    """Fork/join: one inductor, from nothing."""

    def network(self, text: Text) -> Stage:
        return self.adapted(networks.fj, text)


class IFJ(_ForkJoin):
    """Iterated fork/join: a chain of inductors over ever longer fragments."""

    def network(self, text: Text) -> Stage:
        return self.adapted(networks.ifj, text)


class GIFJ(_ForkJoin):
    """Grounded iterated fork/join: each link of the chain is joined with a fresh start."""

    def network(self, text: Text) -> Stage:
        return self.adapted(networks.gifj, text)


class GT(_ForkJoin):
    """GIFJ with iterative combiners and a ground that is learned from simple sentences."""

    def network(self, text: Text) -> Stage:
        return self.adapted(networks.gt, text)


class CombinedSystem(_ForkJoin):
    """An iterative combiner over IFJ, GT and a single sparse model."""

    def network(self, text: Text) -> Stage:
        return networks.combined_system(text, self.levels, design=self.design)


class Committee(_ForkJoin):
    """GIFJ, and then forks into four models that parse by consensus."""

    def network(self, text: Text) -> list[Stage]:
        return networks.committee(self.adapted(networks.gifj, text), text)
