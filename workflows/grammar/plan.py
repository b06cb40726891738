"""Planning a grammar network, for its task, for `Compare` and for `api.run`."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import chain

from lateen.kernels import classes, draft
from lateen.kernels import grammar as kernels
from lateen.workflows.grammar.corpora import Corpora
from lateen.workflows.grammar.operators import consensus, parse
from lateen.workflows.grammar.results import network_results
from lateen.workflows.grammar.survey import check_table_sizes, open_models_of
from lateen.workflows.grammar.text import Text
from lateen.workflows.stages import Plan, Stage, scope, seeding

Network = Callable[[Text], Stage | Sequence[Stage]]
"""Gives the stage whose counts are the grammar, or several to parse by consensus."""


@dataclass(frozen=True, kw_only=True)
class NetworkPlan(Plan):
    """Its goals are the grammar, and that grammar's parse of the test text; and then the same two of each rival."""

    corpora: Corpora


def plan_network(
    name: str, network: Network, corpora: Corpora, seed: int = 0, decoding: str = "mbr", is_soft: bool = False,
    text_over: Callable[[Corpora, int], Text] = Text.over, rivals: dict[str, Network] | None = None,
) -> NetworkPlan:  # fmt: skip
    """A network that `is_soft` runs soft EM alone, and so needs fewer kernels."""

    def goals_of(network: Network, label: str = "") -> list[Stage]:
        with seeding(seed):
            text = text_over(corpora, seed)
            with scope(label) if label else nullcontext():
                ends = network(text)
                members = [ends] if isinstance(ends, Stage) else ends
                grammar = consensus(members, corpora.reading, text.prior, text.constraint).named("grammar")
                return [grammar, parse(grammar, corpora.test, decoding == "viterbi")]

    own, beside = goals_of(network), {label: goals_of(rival, label) for label, rival in (rivals or {}).items()}
    goals = [*own, *chain.from_iterable(beside.values())]
    check_table_sizes(goals, len(corpora.training.categories))
    results = partial(network_results, name, seed, corpora, own, beside)
    return NetworkPlan(goals, results, partial(load_kernels, [corpora], is_soft, goals), corpora=corpora)


def load_kernels(all_corpora: Sequence[Corpora], is_soft: bool = False, goals: Sequence[Stage] = ()) -> None:
    """Those that networks with these goals use on these corpora."""
    if any(model.has_siblings for model in open_models_of(goals)):
        kernels.load_sibling_kernels()
    words = max(len(corpora.training.words) for corpora in all_corpora)
    (kernels.load_soft_kernels if is_soft else kernels.load_kernels)(words)
    if any(corpora.predicts_tags for corpora in all_corpora):
        draft.load_kernels()
    if any(corpora.reading.tags == "induced" and not corpora.predicts_tags for corpora in all_corpora):
        classes.load_kernels()
