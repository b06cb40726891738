"""A stage is a call that has not been made yet, known by the hash of its recipe. A network is a graph of them."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Any

from lateen.data.records import fingerprint
from lateen.workflows.stages.network.places import place_of

SOURCE, INLINE = "source", "inline"

_SCOPE: ContextVar[tuple[str, ...]] = ContextVar("scope", default=())


@dataclass(frozen=True, eq=False, repr=False)
class Stage:
    kind: str
    """`transform`, `optimizer` or `join`, which are tasks; or SOURCE or INLINE, which are not."""
    recipe: dict[str, Any]
    key: str
    inputs: tuple["Stage", ...]
    path: tuple[str, ...]
    """The scopes that the stage was made in, and then its own name."""
    place: str
    module: str = ""
    value: Any = None
    """What a source holds."""

    @classmethod
    def of(cls, kind: str, recipe: dict[str, Any], inputs: Iterable["Stage"], name: str, **rest: Any) -> "Stage":
        key = hashlib.sha256(json.dumps(recipe, sort_keys=True).encode()).hexdigest()[:24]
        return cls(kind, recipe, key, tuple(inputs), (*_SCOPE.get(), name), **rest)

    def __repr__(self) -> str:
        return f"<Stage {self.label} {self.key}>"

    @property
    def label(self) -> str:
        return " / ".join(self.path)

    @property
    def is_task(self) -> bool:
        return self.kind not in (SOURCE, INLINE)

    def named(self, name: str) -> "Stage":
        """The same stage under another name. Names are for people, and change no result."""
        return replace(self, path=(*self.path[:-1], name))

    def tasks(self) -> list["Stage"]:
        """The nearest tasks that this stage's value comes from: itself, if it is one."""
        return [self] if self.is_task else self.needs()

    def needs(self) -> list["Stage"]:
        """The tasks that must finish before this stage can run."""
        return list({task.key: task for stage in self.inputs for task in stage.tasks()}.values())


def source(value: Any, name: str = "input") -> Stage:
    """A storable value as the start of a network, known by its contents."""
    return Stage.of(SOURCE, {"contents": fingerprint(value)}, (), name, place=place_of(SOURCE, [], {}), value=value)


@contextmanager
def scope(name: str) -> Iterator[None]:
    """Put `name /` before the labels of the stages that are made inside."""
    token = _SCOPE.set((*_SCOPE.get(), name))
    try:
        yield
    finally:
        _SCOPE.reset(token)


def walk(goals: Iterable[Stage]) -> list[Stage]:
    """Every distinct stage under the goals, each after its inputs."""
    found: dict[str, Stage] = {}
    stack = [(goal, False) for goal in reversed(list(goals))]
    while stack:
        stage, expanded = stack.pop()
        if expanded:
            found.setdefault(stage.key, stage)
        elif stage.key not in found:
            stack += [(stage, True), *((below, False) for below in reversed(stage.inputs))]
    return list(found.values())
