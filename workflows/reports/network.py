"""A report's sections on a network, whatever problem it solves: its diagram, learning curves and stages."""

from collections.abc import Sequence
from itertools import accumulate

from lateen.data.errors import counted
from lateen.workflows.reports.builder import Report
from lateen.workflows.reports.curves import describe_curves
from lateen.workflows.reports.diagram import Part, drawn, figures_of, parts_of
from lateen.workflows.reports.nodes import Node
from lateen.workflows.reports.plots import COLOURS, GREY, Plot

_NODES_UNFOLDED = 70


def describe_network(
    report: Report, nodes: Sequence[Node], about_measures: str = "", about_cost: str = "the problem's own score"
) -> None:
    """`about_measures` tells how the nodes' measures were taken, if they have any, and `about_cost` what cost is."""
    parts = parts_of(nodes)
    report.heading("The network")
    report.text(_key(nodes, parts, about_cost))
    if about_measures:
        report.text(about_measures)
    if len(parts) > 2 and any(node.measures.cross_entropy is not None for node in nodes):
        _overview(report, parts)
    network = {node.stage.key: node for node in nodes}
    nodes_to_end = list(accumulate(len(part.nodes) for part in reversed(parts)))[::-1]
    for part, remaining in zip(parts, nodes_to_end, strict=True):
        title = ": ".join(filter(None, [part.name, figures_of(part.nodes[-1])]))
        with report.folded(title, unfolded=remaining <= _NODES_UNFOLDED or part is parts[-1]):
            report.drawing(drawn(part, network))
    with report.folded(f"A table of {counted(len(nodes), 'stage')}"):
        rows = [node.row() for node in nodes]
        filled = [name for name in rows[0] if any(row[name] is not None for row in rows)] if rows else []
        report.table([{name: row[name] for name in filled} for row in rows], digits=3)
    describe_curves(report, parts)


def _overview(report: Report, parts: Sequence[Part]) -> None:
    nodes = [(number, node) for number, part in enumerate(parts) for node in part.nodes]
    labels = {"cross_entropy": "bits per word", "accuracy": "accuracy, %"}
    names = [name for name in labels if any(getattr(node.measures, name) is not None for _, node in nodes)]
    ticks = {float(at): parts[at].name[-20:] for at in range(len(parts) - 1, -1, -(len(parts) // 10 + 1))}
    ends = {part.nodes[-1].stage.key: number for number, part in enumerate(parts)}
    links = {(ends[task.key], number) for number, node in nodes for task in node.stage.needs() if task.key in ends}
    plots = [Plot("", labels[name], ticks=ticks) for name in names]
    for plot, name in zip(plots, names, strict=True):
        last = [getattr(part.nodes[-1].measures, name) for part in parts]
        plot.dots([number for number, _ in nodes], [getattr(node.measures, name) for _, node in nodes], "", GREY, 4)
        for link in sorted(links):
            plot.line(link, [last[number] for number in link], colour=COLOURS[0])
        plot.dots(range(len(parts)), last, colour=COLOURS[0])
    report.plot("A dot for each node. The last of each part is blue, with a line to the parts that it feeds.", *plots)


def _key(nodes: Sequence[Node], parts: Sequence[Part], about_cost: str) -> str:
    """Only what this network's diagram has."""
    sentences = {
        "Transforms are yellow, optimizers blue and joins green.": True,
        f"Cost is {about_cost}; lower is better.": any(node.cost is not None for node in nodes),
        "A join keeps the input of lowest cost, along the green line; one with a green border kept a mixture of its "
        "own.": any(node.is_choice for node in nodes),
        "Amber lines are a tie: none of those inputs won.": any(node.ties for node in nodes),
        "A dashed box repeats a node of another part.": len(parts) > 1,
        "Point at a node for more.": True,
    }
    return " ".join(sentence for sentence, applies in sentences.items() if applies)
