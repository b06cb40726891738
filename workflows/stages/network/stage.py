"""A stage is a call that has not been made yet, known by the hash of its recipe. A network is a graph of them."""

import hashlib
import json
import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from lateen.data.records import fingerprint

SOURCE, INLINE = "source", "inline"

T = TypeVar("T", bound=Hashable)
_SCOPE: ContextVar[tuple[str, ...]] = ContextVar("scope", default=())
_NETWORK: ContextVar[tuple[int, dict[str, dict[str, int]] | None]] = ContextVar("network", default=(0, None))


@dataclass(frozen=True, eq=False, repr=False)
class Stage:
    kind: str  # `transform`, `optimizer` or `join`, which are tasks; or SOURCE or INLINE, which are not.
    recipe: dict[str, Any]
    key: str
    inputs: tuple["Stage", ...]
    path: tuple[str, ...]  # The scopes that the stage was made in, and then its own name.
    place: str
    module: str = ""
    task: str = ""  # The family of its Luigi task.
    value: Any = None  # What a source holds.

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


def place_of(operator: str, inputs: Sequence[Stage], arguments: dict[str, Any]) -> str:
    """What a stage's seed is drawn from: the network's seed, and the operators that lead to the stage.

    Their code, their arguments and the corpus are left out, so that an ablation draws the same random numbers. Stages
    that differ in nothing else are numbered as they are made. An argument called `seed` stands for all inputs but one.
    """
    (seed, network), places = _NETWORK.get(), [stage.place for stage in inputs]
    route = json.dumps([seed, operator, [*places[:1], arguments["seed"]] if "seed" in arguments else places])
    if network is None:  # There is no order to number by, so the arguments must serve, less the keys of inputs.
        sibling: Any = re.sub("[0-9a-f]{24}", "", json.dumps(arguments))
    else:
        sibling = (siblings := network.setdefault(route, {})).setdefault(json.dumps(arguments), len(siblings))
    return hashlib.sha256(f"{route} {sibling}".encode()).hexdigest()[:16]


def scope(name: str) -> AbstractContextManager[None]:
    """Put `name /` before the labels of the stages that are made inside."""
    return setting(_SCOPE, (*_SCOPE.get(), name))


def seeding(seed: int) -> AbstractContextManager[None]:
    """The stages that are made inside are one network, with this `--seed`. A job does this for its own."""
    return setting(_NETWORK, (seed, {}))


@contextmanager
def setting(variable: ContextVar[Any], value: Any) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


def walk(goals: Iterable[Stage]) -> list[Stage]:
    """Every distinct stage under the goals, each after its inputs."""
    met: dict[str, Stage] = {}  # Of equal stages, the first that is met lends its label.
    return [*in_order(goals, lambda stage: stage.inputs if met.setdefault(stage.key, stage) is stage else None)]


def in_order(goals: Iterable[T], inputs_of: Callable[[T], Any]) -> dict[T, Any]:
    """The nodes under the goals with their inputs, each after those. A node whose inputs are None is left out."""
    found, stack = dict[T, Any](), list[tuple[T, Any]]((goal, None) for goal in goals)[::-1]
    while stack:
        node, inputs = stack.pop()
        if inputs is not None:
            found[node] = inputs
        elif node not in found and (inputs := inputs_of(node)) is not None:
            stack += [(node, inputs), *((below, None) for below in reversed(inputs))]
    return found
