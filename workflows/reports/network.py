"""A report's sections on a network, whatever problem it solves: its diagram, learning curves and stages."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate

from lateen.workflows.reports.builder import Report
from lateen.workflows.reports.diagram import Part, drawn, figures_of, parts_of
from lateen.workflows.reports.nodes import Node

_NODES_UNFOLDED = 70
_PANELS_ACROSS, _MOST_PANELS = 3, 6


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
    with report.folded(f"All {len(nodes)} stages as a table"):
        rows = [node.row() for node in nodes]
        filled = [name for name in rows[0] if any(row[name] is not None for row in rows)] if rows else []
        report.table([{name.replace("_", " "): row[name] for name in filled} for row in rows], digits=3)
    _learning_curves(report, nodes)


def _overview(report: Report, parts: Sequence[Part]) -> None:
    nodes = [(number, node) for number, part in enumerate(parts) for node in part.nodes]
    labels = {"cross_entropy": "bits per word", "accuracy": "accuracy, %"}
    names = [name for name in labels if any(getattr(node.measures, name) is not None for _, node in nodes)]
    ticks = range(len(parts) - 1, -1, -(len(parts) // 10 + 1))
    ends = {part.nodes[-1].stage.key: number for number, part in enumerate(parts)}
    links = {(ends[task.key], number) for number, node in nodes for task in node.stage.needs() if task.key in ends}
    path = [number for link in sorted(links) for number in (*link, None)]  # None lifts the pen.
    caption = "A dot for each node. The last of each part is blue, with a line to the parts that it feeds."
    with report.figure(caption, 5.5 * len(names), left=0.16 / len(names), right=0.98, bottom=0.27, top=0.97) as figure:
        for axes, name in zip(figure.subplots(1, len(names), squeeze=False)[0], names, strict=True):
            values = [getattr(node.measures, name) for _, node in nodes]
            axes.plot([number for number, _ in nodes], values, ".", color="#a9b6c4", markersize=4)
            last: dict[int | None, float | None] = {
                number: getattr(part.nodes[-1].measures, name) for number, part in enumerate(parts)
            }
            axes.plot(path, [last.get(number) for number in path], "C0-", list(last.values()), "C0o", markersize=4)
            axes.set_xticks(ticks, [parts[tick].name[-20:] for tick in ticks], rotation=30, ha="right")
            axes.set(ylabel=labels[name])


def _learning_curves(report: Report, nodes: Sequence[Node]) -> None:
    """A panel for each operator, of the first figure that it traces."""
    from matplotlib.collections import LineCollection

    panels: dict[tuple[str, str], dict[int, list[tuple[int, float]]]] = defaultdict(dict)
    for number, node in enumerate(nodes):
        trace = node.notes["trace"]
        traced = [name for step in trace[:1] for name in step if isinstance(step[name], int | float)]
        for name in traced[1:2]:  # The first is the iteration.
            curve = [(step["iteration"], step[name]) for step in trace if name in step]
            panels[node.stage.recipe["operator"], name][number] = curve
    if not panels:
        return
    shown = sorted(panels, key=lambda panel: -sum(map(len, panels[panel].values())))[:_MOST_PANELS]
    rows, columns = -(-len(shown) // _PANELS_ACROSS), min(len(shown), _PANELS_ACROSS)
    report.heading("Learning curves")
    caption = "A line for each run of an operator, on its own input: green early in the network, and purple late."
    margins = {"left": 0.18 / columns, "right": 0.98, "bottom": 0.16 / rows, "wspace": 0.3, "hspace": 0.45}
    with report.figure(caption, 1.7 + 3.1 * columns, 2.8 * rows, **margins) as figure:
        for place, (operator, name) in enumerate(shown, 1):
            curves = panels[operator, name]
            lines = LineCollection(list(curves.values()), array=list(curves), cmap="viridis_r", linewidths=0.9)
            lines.set_clim(-0.3 * len(nodes), len(nodes))
            axes = figure.add_subplot(rows, columns, place)
            axes.add_collection(lines)
            axes.plot(*zip(*(curve[-1] for curve in curves.values()), strict=True), ".", color="#566270", markersize=2)
            axes.locator_params(nbins=5, integer=True, axis="x")
            axes.set(title=operator.replace("_", " "), xlabel="step", ylabel=name.replace("_", " "))
