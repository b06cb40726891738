"""What a finished network's tasks left in the store, for reports and notebooks."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from lateen.kernels.search import TIE
from lateen.workflows.stages import Stage, Store, walk


class Measures(NamedTuple):
    """Figures that mean the same at every node, unlike the costs that the nodes themselves lower."""

    cross_entropy: float | None = None
    accuracy: float | None = None


@dataclass(frozen=True)
class Node:
    stage: Stage
    notes: dict[str, Any]
    measures: Measures
    ties: tuple[Stage, ...] = ()
    """Of a join: its other inputs that cost as little as what it kept."""
    status: str = ""
    """On a live page: `done`, `running`, `pending` or `failed`."""

    @property
    def cost(self) -> float | None:
        """The problem's score, by which a join chooses."""
        return self.notes.get("score")

    @property
    def steps(self) -> int | None:
        return len(self.notes["trace"]) or None

    @property
    def is_choice(self) -> bool:
        return self.stage.kind == "join" and "winner" in self.notes

    @property
    def winner(self) -> Stage | None:
        """The input that a join kept. None if it kept a mixture that it made itself."""
        return self._candidates.get(self.notes["winner"]) if self.is_choice else None

    @property
    def _candidates(self) -> dict[int, Stage]:
        """The inputs that a join chose among, by their places in its list."""
        lists = (argument for argument in self.stage.recipe["arguments"].values() if isinstance(argument, list))
        listed = list(enumerate(next(lists, [])))
        return {place: stage for place, item in listed for stage in self.stage.inputs if item == {"stage": stage.key}}

    def with_ties(self, network: Mapping[str, "Node"]) -> "Node":
        """`network` holds its inputs' nodes, by key."""
        if not self.is_choice or self.cost is None:
            return self
        costs = {key: network[key].cost for stage in self._candidates.values() if (key := stage.key) in network}
        costs.pop(self.winner.key if self.winner else "", None)
        tied = [key for key, cost in costs.items() if cost is not None and abs(cost - self.cost) <= TIE]
        return replace(self, ties=tuple(network[key].stage for key in tied))

    @property
    def won_by(self) -> str | None:
        return self.winner.label if self.winner else "a mixture of its inputs" if self.is_choice else None

    @property
    def tied_with(self) -> str | None:
        return ", ".join(stage.label for stage in self.ties) or None

    def row(self) -> dict[str, Any]:
        return {
            "stage": self.stage.label,
            "kind": self.stage.kind,
            **self.measures._asdict(),
            "cost": self.cost,
            "won_by": self.won_by,
            "tied_with": self.tied_with,
            "steps": self.steps,
            "cpu_seconds": self.notes["cpu_seconds"],
            "key": self.stage.key,
        }


def nodes_of(store: Store, goals: Sequence[Stage], measure: Callable[[Any], Measures] | None = None) -> list[Node]:
    """The tasks under the goals, each after its inputs. `measure` is given each value that is no join's choice."""
    nodes: dict[str, Node] = {}
    for task in (stage for stage in walk(goals) if stage.is_task):
        nodes[task.key] = node = Node(task, store.notes(task), Measures()).with_ties(nodes)
        if measure:
            kept = nodes.get(node.winner.key) if node.winner else None
            nodes[task.key] = replace(node, measures=kept.measures if kept else measure(store.value(task)))
    return list(nodes.values())
