"""What a finished network's tasks left in the store, for reports and notebooks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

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
        if not self.is_choice:
            return None
        lists = (argument for argument in self.stage.recipe["arguments"].values() if isinstance(argument, list))
        chosen = dict(enumerate(next(lists, []))).get(self.notes["winner"])
        return next((stage for stage in self.stage.inputs if chosen == {"stage": stage.key}), None)

    @property
    def won_by(self) -> str | None:
        return self.winner.label if self.winner else "a mixture of its inputs" if self.is_choice else None

    def row(self) -> dict[str, Any]:
        return {
            "stage": self.stage.label,
            "kind": self.stage.kind,
            **self.measures._asdict(),
            "cost": self.cost,
            "won_by": self.won_by,
            "steps": self.steps,
            "cpu_seconds": self.notes["cpu_seconds"],
            "key": self.stage.key,
        }


def nodes_of(store: Store, goals: Sequence[Stage], measure: Callable[[Any], Measures] | None = None) -> list[Node]:
    """The tasks under the goals, each after its inputs. `measure` is given each value that is no join's choice."""
    nodes: dict[str, Node] = {}
    for task in (stage for stage in walk(goals) if stage.is_task):
        nodes[task.key] = node = Node(task, store.notes(task), Measures())
        if measure:
            kept = nodes.get(node.winner.key) if node.winner else None
            nodes[task.key] = replace(node, measures=kept.measures if kept else measure(store.value(task)))
    return list(nodes.values())
