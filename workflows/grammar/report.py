"""The report of a grammar network's run."""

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
    corpora: Corpora, store: Store, learned: Stage, parsed: ParsedText, scores: dict[str, Any]
) -> Report:
    """`learned` is the stage that gave the grammar."""
    report, grammar = Report(f"Lateen: {scores['task']}"), store.value(learned)
    report.code(summary_of(scores))
    if "accuracy" in scores:
        figures = scores["accuracy"] | {f"baseline: {name}": value for name, value in scores["baselines"].items()}
        report.table([figures], digits=1)
    describe_network(report, *measured_nodes(corpora, store, learned, grammar), about_cost=_COST)
    if corpora.gold:
        describe_accuracy(report, corpora.gold, parsed.heads, parsed.tags, corpora.parsed_name)
    describe_grammar(report, grammar, corpora.training, corpora.gold)
    describe_trees(report, parsed, grammar)
    return report


def measured_nodes(corpora: Corpora, store: Store, learned: Stage, grammar: Grammar) -> tuple[list[Node], str]:
    """The nodes up to the grammar, and how they were measured."""
    probe = Probe(corpora.test_text, grammar.reading, grammar.prior, corpora.parsed_name)
    return nodes_of(store, [learned], probe), probe.method
