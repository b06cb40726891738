"""Learning curves: a line for each stage that traced its steps, under that stage's name."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from lateen.workflows.reports.builder import Report
from lateen.workflows.reports.diagram import Part
from lateen.workflows.reports.nodes import Node
from lateen.workflows.reports.plots import Plot, colour_number

_CURVES_IN_A_FIGURE = 16


class Curve(NamedTuple):
    figure: str
    """The name of what is traced."""
    steps: list[int]
    values: list[float]


def curve_of(node: Node) -> Curve | None:
    """The first figure that a node traces, if any."""
    trace = node.notes["trace"]
    traced = [name for step in trace[:1] for name in step if isinstance(step[name], int | float)]
    if not (figure := next((name for name in traced if name != "iteration"), None)):
        return None
    steps = [step for step in trace if figure in step]
    return Curve(figure, [step["iteration"] for step in steps], [step[figure] for step in steps])


def curve_plots(nodes: Sequence[Node]) -> list[Plot]:
    """A panel for each operator. No two stages share a name or a colour."""
    curves = [(node.stage, curve) for node in nodes if (curve := curve_of(node))]
    labels = Counter(stage.label for stage, _ in curves)
    panels: dict[tuple[str, str], Plot] = {}
    for number, (stage, (figure, steps, values)) in enumerate(curves):
        operator, figure = stage.recipe["operator"].replace("_", " "), figure.replace("_", " ")
        plot = panels.setdefault((operator, figure), Plot("step", "cost" if figure == "score" else figure, operator))
        name = stage.label if labels[stage.label] == 1 else f"{stage.label} ({stage.key[:6]})"
        plot.line(steps, values, name, colour_number(number))
        plot.dots(steps[-1:], values[-1:], name, size=5)
    return list(panels.values())


def describe_curves(report: Report, parts: Sequence[Part]) -> None:
    """Neighbouring parts share a figure, for as long as its lines can be told apart."""
    traced = [Part(part.scope, nodes) for part in parts if (nodes := list(filter(curve_of, part.nodes)))]
    figures: list[list[Part]] = []
    for part in traced:
        if not figures or sum(len(one.nodes) for one in (*figures[-1], part)) > _CURVES_IN_A_FIGURE:
            figures.append([])
        figures[-1].append(part)
    if figures:
        report.heading("Learning curves")
        report.text("Each stage traces its own objective on its own input, so a lower line need not be a better one.")
    for figure in figures:
        nodes = [node for part in figure for node in part.nodes]
        title = " to ".join(dict.fromkeys(node.stage.label for node in (nodes[0], nodes[-1])))
        with report.folded(title, unfolded=figure in figures[-2:]):
            report.plot("", *curve_plots(nodes))
