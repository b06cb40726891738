"""The report of a grammar network's run."""

from collections.abc import Sequence
from typing import Any

from lateen.data.grammar import Grammar
from lateen.workflows.grammar.corpora import Corpora
from lateen.workflows.grammar.probe import Probe
from lateen.workflows.grammar.rules_report import describe_grammar
from lateen.workflows.grammar.summary import summary_of
from lateen.workflows.grammar.trees_report import describe_trees
from lateen.workflows.parsed_text import ParsedText
from lateen.workflows.reports.accuracy import describe_accuracy
from lateen.workflows.reports.builder import Report
from lateen.workflows.reports.network import describe_network
from lateen.workflows.reports.nodes import Node, nodes_of
from lateen.workflows.stages import Stage, Store

_COST = "the cross-entropy, in bits per word, of a node's own training trees under their lexicalised model"


def network_report(
    corpora: Corpora, store: Store, learned: Sequence[Stage], parsed: ParsedText, scores: dict[str, Any]
) -> Report:
    """`learned` is the stage that gave the grammar, and then those of its rivals."""
    report, grammar = Report(f"Lateen: {scores['task']}"), store.value(learned[0])
    report.code(summary_of(scores))
    if "accuracy" in scores:
        report.table(_accuracies(scores), digits=1)
    describe_network(report, *measured_nodes(corpora, store, learned, grammar), about_cost=_COST)
    if corpora.gold:
        describe_accuracy(report, corpora.gold, parsed.heads, parsed.tags, corpora.parsed_name)
    describe_grammar(report, grammar, corpora.training, corpora.gold)
    describe_trees(report, parsed, grammar)
    return report


def _accuracies(scores: dict[str, Any]) -> list[dict[str, Any]]:
    """A row for the run, for each rival and for each baseline."""
    systems = {scores["task"]: scores["accuracy"]}
    systems |= {name: rival["accuracy"] for name, rival in scores.get("rivals", {}).items()}
    systems |= {f"{name.replace('_', ' ')} as head": {"directed": value} for name, value in scores["baselines"].items()}
    return [{"accuracy, %": name, **figures} for name, figures in systems.items()]


def measured_nodes(
    corpora: Corpora, store: Store, learned: Sequence[Stage], grammar: Grammar
) -> tuple[list[Node], str]:
    """The nodes up to the `learned` grammars, and how they were measured."""
    probe = Probe(corpora.test_text, grammar.reading, grammar.prior, corpora.parsed_name)
    return nodes_of(store, learned, probe), probe.method
