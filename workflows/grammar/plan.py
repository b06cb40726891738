"""Planning a grammar network, for its task, for `Compare` and for `api.run`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from lateen.kernels import classes
from lateen.kernels import grammar as kernels
from lateen.workflows.grammar.corpora import Corpora
from lateen.workflows.grammar.operators import consensus, parse
from lateen.workflows.grammar.results import network_results
from lateen.workflows.grammar.text import Text
from lateen.workflows.stages import Plan, Stage, seeding

Network = Callable[[Text], Stage | Sequence[Stage]]
"""Gives the stage whose counts are the grammar, or several to parse by consensus."""


@dataclass(frozen=True, kw_only=True)
class NetworkPlan(Plan):
    """Its goals are the grammar, and that grammar's parse of the test text."""

    corpora: Corpora


def plan_network(
    name: str, network: Network, corpora: Corpora, seed: int = 0, decoding: str = "mbr", is_soft: bool = False
) -> NetworkPlan:
    """A network that `is_soft` runs soft EM alone, and so needs fewer kernels."""
    with seeding(seed):
        text = Text.over(corpora, seed)
        ends = network(text)
        grammar = consensus([ends] if isinstance(ends, Stage) else ends, corpora.reading, text.prior).named("grammar")
        goals = [grammar, parse(grammar, corpora.test, decoding == "viterbi")]
    results = partial(network_results, name, seed, corpora, goals)
    return NetworkPlan(goals, results, partial(load_kernels, [corpora], is_soft), corpora=corpora)


def load_kernels(all_corpora: Sequence[Corpora], is_soft: bool = False) -> None:
    (kernels.load_soft_kernels if is_soft else kernels.load_kernels)()
    if any(corpora.reading.tags == "induced" for corpora in all_corpora):
        classes.load_kernels()
