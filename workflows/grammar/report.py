"""The report of a grammar network's run."""

from collections import defaultdict
from typing import Any

import numpy as np

from lateen.data.errors import counted
from lateen.data.grammar import Counts, Grammar
from lateen.workflows.grammar.corpora import Corpora
from lateen.workflows.grammar.probe import Probe
from lateen.workflows.grammar.rules import SIDES, RuleFrequencies
from lateen.workflows.grammar.summary import summary_of
from lateen.workflows.parsed_text import ParsedText
from lateen.workflows.reports.accuracy import describe_accuracy
from lateen.workflows.reports.builder import Report
from lateen.workflows.reports.network import describe_network
from lateen.workflows.reports.nodes import Node, nodes_of
from lateen.workflows.stages import Stage, Store

_CATEGORIES_SHOWN, _INVENTORIES_SHOWN, _RULES_SHOWN = 30, 4, 30
_TREES_SHOWN, _TREE_TOKENS, _LONGEST_TREE = 8, (5, 20), 100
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
        describe_accuracy(report, corpora.gold, parsed.heads, parsed.tags)
    describe_grammar(report, grammar)
    describe_trees(report, parsed)
    return report


def measured_nodes(corpora: Corpora, store: Store, learned: Stage, grammar: Grammar) -> tuple[list[Node], str]:
    """The nodes up to the grammar, and how they were measured."""
    probe = Probe(corpora.test_text, grammar.reading, grammar.prior)
    return nodes_of(store, [learned], probe), probe.method


def describe_grammar(report: Report, grammar: Grammar) -> None:
    """Members over the same categories are shown as one, by the sum of their counts."""
    inventories: dict[tuple[str, ...], dict[int, Counts]] = defaultdict(dict)
    for number, member in enumerate(grammar.members, 1):
        inventories[tuple(member.categories.names)][number] = member
    report.heading("The grammar")
    report.text(
        "Relative frequencies of the learned counts, without smoothing or the prior's weights. Darker is likelier; "
        "point at a cell for its value. The commonest categories come first."
    )
    for place, (names, members) in enumerate(list(inventories.items())[:_INVENTORIES_SHOWN]):
        models = ", ".join(dict.fromkeys(member.model.name for member in members.values()))
        which = f"{'The sum of members' if len(members) > 1 else 'Member'} {', '.join(map(str, members))}: "
        shown = f", of which {_CATEGORIES_SHOWN} are shown" if len(names) > _CATEGORIES_SHOWN else ""
        size = counted(len(names), "category", "categories")
        title = f"{which if len(grammar.members) > 1 else ''}{models} over {size}{shown}"
        with report.folded(title, unfolded=place == 0):
            _describe_rules(report, RuleFrequencies(Counts.total(list(members.values()))))
    if len(inventories) > _INVENTORIES_SHOWN:
        report.text("For the other members, run: lateen show grammar.npz --member NUMBER")


def _describe_rules(report: Report, rules: RuleFrequencies) -> None:
    shown = rules.commonest[:_CATEGORIES_SHOWN]
    names = [rules.names[category] for category in shown]
    for side, name in enumerate(SIDES):
        caption = f"Which child (column) a head (row) takes on its {name}."
        report.heat_map(caption, rules.child[:, side][np.ix_(shown, shown)], names, names)
    decisions = np.vstack([rules.root, rules.go.reshape(-1, 4).T])[:, shown]
    choices = ["root", *(f"{which} {side} child" for side in SIDES for which in ("a first", "another"))]
    report.heat_map("Which category is the root, and how often each takes children.", decisions, choices, names)
    with report.folded("The most used rules"):
        report.table(rules.strongest(_RULES_SHOWN))


def describe_trees(report: Report, parsed: ParsedText) -> None:
    """Some trees from all over the text, chosen by their length alone."""
    lengths = np.diff(parsed.treebank.offsets)
    fitting = np.flatnonzero((lengths >= _TREE_TOKENS[0]) & (lengths <= _TREE_TOKENS[1]))
    candidates = fitting if len(fitting) else np.flatnonzero(lengths <= _LONGEST_TREE)
    report.heading("Trees")
    legend = " Gold trees are below the words, and wrong arcs are dashed in red." if parsed.treebank.has_trees else ""
    report.text(
        f"Arrows run from head to child; punctuation is left out.{legend} "
        "For any other sentence, run: lateen show parsed.conllu --sentence NUMBER"
    )
    for number in candidates[:: -(-len(candidates) // _TREES_SHOWN) or 1].tolist():
        with report.folded(f"Sentence {number + 1}", unfolded=True):
            report.drawing(parsed[number].svg())
