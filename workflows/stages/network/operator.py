"""Operators: ordinary functions that, once decorated, build stages instead of running."""

import importlib
import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import partial, reduce, update_wrapper
from typing import Any

from lateen.data.errors import InputError
from lateen.data.records import fingerprint, pack, unpack
from lateen.data.versions import versions
from lateen.workflows.stages.network.code_digest import code_digest
from lateen.workflows.stages.network.places import place_of
from lateen.workflows.stages.network.stage import INLINE, Stage, source

SUPPLIED = ("seed", "monitor")
"""Keyword-only parameters that an operator is given when it runs: a seed drawn from its place, and a Monitor."""

_DEFINED: dict[tuple[str, str], "Operator"] = {}
ON_DEFINITION: list[Callable[["Operator"], None]] = []
CHECKED: set[str] = set()
"""The code that `check_code` passed. Checking it again would take a filled memo for an edit."""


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

    @staticmethod
    def find(module: str, name: str) -> "Operator":
        if (module, name) not in _DEFINED:
            importlib.import_module(module)
        if (module, name) not in _DEFINED:
            raise InputError(f"{module}.{name} is no longer an operator; run the whole job again")
        return _DEFINED[module, name]

    def __call__(self, *args: Any, **kwargs: Any) -> Stage:
        bound = self._signature.bind(*args, **kwargs)
        bound.apply_defaults()
        inputs: list[Stage] = []
        functions = [[self.module, self.name]]
        arguments = {name: _encode(value, inputs, functions) for name, value in bound.arguments.items()}
        recipe = {
            "operator": self.name,
            "code": _code_of(functions),
            "functions": functions[1:],
            "arguments": arguments,
        }
        place = place_of(self.name, [stage.place for stage in inputs], arguments)
        seed = {"seed": int(place[:8], 16)} if "seed" in self.supplied else {}
        return Stage.of(self.kind, recipe | seed, inputs, self.name.replace("_", " "), place=place, module=self.module)


def _code_of(functions: list[list[str]]) -> str:
    """A hash of all Lateen's code, which any operator may call, and of these functions, by module and name."""
    own = [name if name[0].startswith("lateen.") else code_digest(_function(*name)) for name in functions]
    return fingerprint([*versions().values(), own])[:24]


def _function(module: str, name: str) -> Any:
    if (module, name) in _DEFINED:
        return _DEFINED[module, name].function
    found: Any = reduce(getattr, name.split("."), importlib.import_module(module))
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


def decode_argument(encoded: Any, value_of: Callable[[str], Any]) -> Any:
    """An argument as its operator's function takes it."""
    match encoded:
        case list():
            return [decode_argument(item, value_of) for item in encoded]
        case {"stage": key}:
            return value_of(key)
        case {"function": [module, name]}:
            return _function(module, name)
    return unpack(encoded, {})


def check_code(module: str, recipe: dict[str, Any], fault: str = "has changed; run the whole job again") -> None:
    """Refuse to store the results of other code under this recipe's key."""
    functions = [[module, recipe["operator"]], *recipe["functions"]]
    with suppress(ImportError, AttributeError):
        if recipe["code"] in CHECKED or recipe["code"] == _code_of(functions):
            CHECKED.add(recipe["code"])
            return
    raise InputError(f"{', '.join(map('.'.join, functions))}, or what it uses, {fault}")


transform: Callable[..., Any] = partial(Operator, kind="transform")
optimizer: Callable[..., Any] = partial(Operator, kind="optimizer")
join: Callable[..., Any] = partial(Operator, kind="join")
inline: Callable[..., Any] = partial(Operator, kind=INLINE)
"""For what is too cheap to be a task, such as a view. It runs inside each stage that uses it, and is not stored."""


@inline
def seeded(value: Any, seed: int) -> Any:
    """The same value in another place, so that every stage above it draws other random numbers."""
    return value
