"""A network as SVG. A large one is cut along its scopes into parts, such as levels, that each fit a page's width."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from lateen.workflows.reports.builder import render
from lateen.workflows.reports.layout import Place, lay_out
from lateen.workflows.reports.nodes import Measures, Node
from lateen.workflows.stages import Stage

_MOST_NODES, _MOST_COLUMNS = 30, 9
_WIDTH, _HEIGHT, _ACROSS, _DOWN = 108, 46, 128, 56
"""Of a box, and from one box to the next, in pixels."""


@dataclass(frozen=True)
class Part:
    scope: tuple[str, ...]
    nodes: list[Node]

    @property
    def name(self) -> str:
        return " / ".join(self.scope or self.nodes[-1].stage.path)


def parts_of(nodes: Sequence[Node]) -> list[Part]:
    """Every node in one part, and the parts in the order of their last nodes."""
    order = {node.stage.key: number for number, node in enumerate(nodes)}
    return sorted(_split(Part((), list(nodes))), key=lambda part: order[part.nodes[-1].stage.key])


def _split(part: Part) -> Iterator[Part]:
    depths: dict[str, int] = {}
    for node in part.nodes:
        depths[node.stage.key] = 1 + max((depths.get(task.key, -1) for task in node.stage.needs()), default=-1)
    inner: dict[tuple[str, ...], list[Node]] = defaultdict(list)
    for node in part.nodes:
        inner[node.stage.path[:-1][: len(part.scope) + 1]].append(node)
    fits = len(part.nodes) <= _MOST_NODES and max(depths.values(), default=0) < _MOST_COLUMNS
    if fits or list(inner) == [part.scope]:
        for stretch in sorted({depth // _MOST_COLUMNS for depth in depths.values()}):
            yield Part(part.scope, [node for node in part.nodes if depths[node.stage.key] // _MOST_COLUMNS == stretch])
    else:
        for scope, nodes in inner.items():
            yield from _split(Part(scope, nodes))


def drawn(part: Part, network: Mapping[str, Node]) -> str:
    """A part, with outlines for the inputs that it takes from the rest of the network, whose nodes are by key."""
    own = {node.stage.key: [task.key for task in node.stage.needs()] for node in part.nodes}
    layout = lay_out({key: [] for keys in own.values() for key in keys if key not in own} | own)
    boxes = [_box(network[key], place, part if key in own else None) for key, place in layout.places.items()]
    edges = [
        {"path": _path(route), "outcome": _outcome(below, network[key])}
        for (below, key), route in layout.routes.items()
    ]
    places = [*layout.places.values(), *(place for route in layout.routes.values() for place in route)]
    return render(
        "network.svg",
        name=part.name,
        boxes=boxes,
        edges=edges,
        box_width=_WIDTH,
        box_height=_HEIGHT,
        width=max(place.column for place in places) * _ACROSS + _WIDTH + 2,
        height=round((max(place.height for place in places) + 0.5) * _DOWN),
    )


def figures_of(node: Node) -> str:
    """Its measures, or else its cost."""
    bits, accuracy = node.measures
    figures = [f"{bits:.3f} bits" if bits is not None else "", f"{accuracy:.1f}%" if accuracy is not None else ""]
    return ", ".join(filter(None, figures)) or _cost_of(node) or _unfinished(node)


def _unfinished(node: Node) -> str:
    share = node.notes.get("done") if node.status == "running" else None
    return node.status + (f", {share:.0%}" if share else "") if node.status in ("running", "failed") else ""


def _cost_of(node: Node) -> str:
    return "" if node.cost is None else f"cost {node.cost:z.5g}"


def _box(node: Node, place: Place, part: Part | None) -> dict[str, Any]:
    """Without a part, the node is only repeated here."""
    stage, figures = node.stage, figures_of(node)
    aside = _cost_of(node) if part and node.measures != Measures() else ""
    details = [
        stage.label,
        f"{stage.kind} {stage.recipe['operator']}({', '.join(map(_argument_name, stage.inputs))})",
        figures,
        aside,
        _verdict(node),
        f"{node.steps or 0} steps traced, {node.notes['cpu_seconds']:.2f} CPU seconds"
        if node.status in ("", "done")
        else node.notes.get("error") or node.notes.get("figures", ""),
        stage.key,
    ]
    return {
        "x": place.column * _ACROSS + 1,
        "y": round(place.height * _DOWN - _HEIGHT / 2, 1),
        "kind": stage.kind if part else "elsewhere",
        "status": node.status if part else "",
        "scope": _shortened(" / ".join(stage.path[len(part.scope) if part else 0 : -1]), 10 if aside else 21),
        "aside": aside,
        "name": _shortened(stage.path[-1], 17),
        "figures": figures,
        "share": (node.measures.accuracy or 0) / 100,
        "kept_a_mixture": node.is_choice and not node.winner and not node.ties,
        "details": "\n".join(filter(None, details)),
    }


def _argument_name(stage: Stage) -> str:
    """A problem is better known with the view that it is on."""
    views = [below.path[-1] for below in stage.inputs if not stage.is_task and below.inputs and not below.is_task]
    return " ".join([stage.path[-1], *views])


def _outcome(key: str, node: Node) -> str:
    """Of the edge from the task `key`."""
    best = [stage for stage in (node.winner, *node.ties) if stage]
    if not best:
        return "plain"
    if key not in [task.key for stage in best for task in stage.tasks()]:
        return "lost"
    return "tied" if node.ties else "won"


def _verdict(node: Node) -> str:
    if node.ties:
        return f"a tie: kept {node.won_by}, which costs the same as {node.tied_with}"
    return f"won by {node.won_by}" if node.won_by else ""


def _path(route: Sequence[Place]) -> str:
    path = f"M{route[0].column * _ACROSS + 1 + _WIDTH} {route[0].height * _DOWN:.1f}"
    for number, place in enumerate(route[1:]):
        x, y, last_y = place.column * _ACROSS + 1, place.height * _DOWN, route[number].height * _DOWN
        bend = x - (_ACROSS - _WIDTH) // 2
        path += f"C{bend} {last_y:.1f} {bend} {y:.1f} {x} {y:.1f}" + ("" if place is route[-1] else f"h{_WIDTH}")
    return path


def _shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit - 1]}…"
