"""Operators: ordinary functions that, once decorated, build stages instead of running."""

import inspect
import pkgutil
from collections.abc import Callable
from contextlib import suppress
from functools import partial, update_wrapper
from typing import Any

from lateen.data.errors import InputError
from lateen.data.records import fingerprint, pack, unpack
from lateen.data.versions import versions
from lateen.kernels.monitor import Monitor
from lateen.workflows.stages.network.code_digest import code_digest
from lateen.workflows.stages.network.stage import INLINE, Stage, place_of, source

SUPPLIED = ("seed", "monitor")  # Keyword-only parameters that an operator is given when it runs.
CHECKED: set[str] = set()  # The code that `check_code` passed. Checking again would take a filled memo for an edit.
ON_DEFINITION: list[Callable[["Operator"], None]] = []
_DEFINED: dict[tuple[str, str], "Operator"] = {}


class Operator:
    """Calling it gives a Stage. Arguments are stages, storable values, module-level functions, or lists of these."""

    def __init__(self, function: Callable[..., Any], kind: str) -> None:
        update_wrapper(self, function, updated=())
        self.function, self.kind = function, kind
        self.name, self.module = function.__name__, function.__module__
        parameters = inspect.signature(function).parameters.values()
        self.supplied = [p.name for p in parameters if p.kind == p.KEYWORD_ONLY and p.name in SUPPLIED]
        self._signature = inspect.Signature([p for p in parameters if p.name not in self.supplied])
        # The name of its Luigi task. Luigi needs it to be unique, so a namesake takes its module's name too.
        self.family = self.name.title().replace("_", "")
        if any(other.family == self.family for known, other in _DEFINED.items() if known != (self.module, self.name)):
            self.family = f"{self.module.replace('.', '_')}_{self.name}"
        _DEFINED[self.module, self.name] = self
        for listener in ON_DEFINITION:
            listener(self)

    def __call__(self, *args: Any, **kwargs: Any) -> Stage:
        bound = self._signature.bind(*args, **kwargs)
        bound.apply_defaults()
        inputs: list[Stage] = []
        functions = [[self.module, self.name]]
        arguments = {name: _encode(value, inputs, functions) for name, value in bound.arguments.items()}
        recipe = {"operator": self.name, "code": _code_of(functions), "functions": functions[1:]}
        place, name = place_of(self.name, inputs, arguments), self.name.replace("_", " ")
        whole = recipe | {"arguments": arguments, "seed": int(place[:8], 16) * ("seed" in self.supplied)}
        return Stage.of(self.kind, whole, inputs, name, place=place, module=self.module, task=self.family)


def call(entry: dict[str, Any], value_of: Callable[[str], Any], monitor: Monitor | None = None) -> Any:
    """Run a recipe. `value_of` gives the value of a stage by its key."""
    check_code(entry["module"], recipe := entry["recipe"])
    operator = _DEFINED[entry["module"], recipe["operator"]]
    arguments = {name: _decode(encoded, value_of) for name, encoded in recipe["arguments"].items()}
    supplies = {"seed": recipe["seed"], "monitor": monitor or Monitor()}
    return operator.function(**arguments, **{name: supplies[name] for name in operator.supplied})


def _code_of(functions: list[list[str]]) -> str:
    """A hash of all Lateen's code, which any operator may call, and of these functions, by module and name."""
    found = [(module, name, _function(module, name)) for module, name in functions]
    own = [f"{module}.{name}" if module.startswith("lateen.") else code_digest(each) for module, name, each in found]
    return fingerprint([*versions().values(), own])[:24]


def _function(module: str, name: str) -> Any:
    found = _DEFINED.get((module, name)) or pkgutil.resolve_name(f"{module}:{name}")
    return found.function if isinstance(found, Operator) else found


def _encode(value: Any, inputs: list[Stage], functions: list[list[str]]) -> Any:
    if isinstance(value, Stage):
        inputs.append(value)
        return {"stage": value.key}
    if isinstance(value, list | tuple):
        return [_encode(item, inputs, functions) for item in value]
    if inspect.isfunction(value):
        if "<" in value.__qualname__:
            raise TypeError(f"{value.__qualname__} must be defined at the top of a module, for workers to find it")
        functions.append([value.__module__, value.__qualname__])
        return {"function": functions[-1]}
    arrays: dict[str, Any] = {}
    packed = pack(value, arrays)
    return _encode(source(value), inputs, functions) if arrays else packed


def _decode(encoded: Any, value_of: Callable[[str], Any]) -> Any:
    match encoded:
        case list():
            return [_decode(item, value_of) for item in encoded]
        case {"stage": key}:
            return value_of(key)
        case {"function": [module, name]}:
            return _function(module, name)
    return unpack(encoded, {})


def check_code(module: str, recipe: dict[str, Any], fault: str = "has changed; run the whole job again") -> None:
    """Refuse to store the results of other code under this recipe's key."""
    functions = [[module, recipe["operator"]], *recipe.get("functions", [])]
    with suppress(ImportError, AttributeError):
        if recipe["code"] in CHECKED or recipe["code"] == _code_of(functions):
            CHECKED.add(recipe["code"])
            return
    raise InputError(f"{', '.join(map('.'.join, functions))}, or what it uses, {fault}")


transform: Callable[..., Any] = partial(Operator, kind="transform")
optimizer: Callable[..., Any] = partial(Operator, kind="optimizer")
join: Callable[..., Any] = partial(Operator, kind="join")
# For what is too cheap to be a task, such as a view. It runs inside each stage that uses it, and is not stored.
inline: Callable[..., Any] = partial(Operator, kind=INLINE)


@inline
def seeded(value: Any, seed: int) -> Any:
    """The same value in another place, so that every stage above it draws other random numbers."""
    return value
