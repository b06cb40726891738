"""A report's sections on a network, whatever problem it solves: its diagram, learning curves and stages."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate

from lateen.data.errors import counted
from lateen.workflows.reports.builder import Report
from lateen.workflows.reports.diagram import Part, drawn, figures_of, parts_of
from lateen.workflows.reports.nodes import Node
from lateen.workflows.reports.plots import COLOURS, GREY, Plot

_NODES_UNFOLDED = 70
_MOST_PANELS = 6


def describe_network(report: Report, nodes: Sequence[Node], about_measures: str = "") -> None:
    """`about_measures` tells how the nodes' measures were taken, if they have any."""
    parts = parts_of(nodes)
    report.heading("The network")
    report.text(
        "Transforms are yellow, optimizers blue and joins green. A join keeps the input of lowest cost, along the "
        "green line; one with a green border kept a mixture of its own. A dashed box repeats a node of another part. "
        f"Point at a node for more. {about_measures}"
    )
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
    _learning_curves(report, nodes)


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


def _learning_curves(report: Report, nodes: Sequence[Node]) -> None:
    """A panel for each operator, of the first figure that it traces."""
    panels: dict[tuple[str, str], dict[int, list[tuple[int, float]]]] = defaultdict(dict)
    for number, node in enumerate(nodes):
        trace = node.notes["trace"]
        traced = [name for step in trace[:1] for name in step if isinstance(step[name], int | float)]
        for name in traced[1:2]:  # The first is the iteration.
            curve = [(step["iteration"], step[name]) for step in trace if name in step]
            panels[node.stage.recipe["operator"], name][number] = curve
    if not panels:
        return
    plots = []
    for operator, name in sorted(panels, key=lambda panel: -sum(map(len, panels[panel].values())))[:_MOST_PANELS]:
        curves = panels[operator, name]
        plots.append(plot := Plot("step", name.replace("_", " "), operator.replace("_", " ")))
        for number, curve in curves.items():
            steps, values = zip(*curve, strict=True)
            plot.line(steps, values, colour=f"hsl({120 + 160 * (number + 1) // len(nodes)} 55% 42%)", width=1)
        steps, values = zip(*(curve[-1] for curve in curves.values()), strict=True)
        plot.dots(steps, values, colour="#566270", size=3)
    report.heading("Learning curves")
    caption = "A line for each run of an operator, on its own input: green early in the network, and purple late."
    report.plot(caption, *plots)
