"""Operators: ordinary functions that, once decorated, build stages instead of running."""

import importlib
import inspect
from collections.abc import Callable
from functools import cached_property, reduce, update_wrapper
from typing import Any

from lateen.data.errors import InputError
from lateen.data.records import pack, unpack
from lateen.workflows.stages.code_digest import code_digest
from lateen.workflows.stages.stage import INLINE, Stage, source

SUPPLIED = ("seed", "monitor")
"""Keyword-only parameters that an operator is given when it runs: a seed drawn from its key, and a Monitor."""

_DEFINED: dict[tuple[str, str], "Operator"] = {}
ON_DEFINITION: list[Callable[["Operator"], None]] = []
CHECKED: dict[str, tuple[str, dict[str, Any]]] = {}
"""A module and recipe for each code that `check_code` passed. Checking again would take a filled memo for an edit."""


class Operator:
    """Calling it gives a Stage. Arguments are stages, storable values, module-level functions, or lists of these."""

    def __init__(self, function: Callable[..., Any], kind: str, version: int) -> None:
        update_wrapper(self, function, updated=())
        self.function, self.kind, self.version = function, kind, version
        self.name, self.module = function.__name__, function.__module__
        parameters = inspect.signature(function).parameters.values()
        self.supplied = [p.name for p in parameters if p.kind == p.KEYWORD_ONLY and p.name in SUPPLIED]
        self._signature = inspect.Signature([p for p in parameters if p.name not in self.supplied])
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

    @property
    def identity(self) -> int | str:
        """What stands for the code in a recipe: the version of Lateen's own operators, and a hash of any other."""
        return self.version if self.module.startswith("lateen.") else code_digest(self.function)

    @cached_property
    def family(self) -> str:
        """The name of the operator's Luigi task."""
        return self.name.title().replace("_", "")

    def __call__(self, *args: Any, **kwargs: Any) -> Stage:
        bound = self._signature.bind(*args, **kwargs)
        bound.apply_defaults()
        inputs: list[Stage] = []
        arguments = {name: _encode(value, inputs) for name, value in bound.arguments.items()}
        recipe = {"operator": self.name, "code": self.identity, "arguments": arguments}
        return Stage.of(self.kind, recipe, inputs, self.name.replace("_", " "), module=self.module)


def _encode(value: Any, inputs: list[Stage]) -> Any:
    if isinstance(value, Stage):
        inputs.append(value)
        return {"stage": value.key}
    if isinstance(value, list | tuple):
        return [_encode(item, inputs) for item in value]
    if inspect.isfunction(value):
        if "<" in value.__qualname__:
            raise TypeError(f"{value.__qualname__} must be defined at the top of a module, for workers to find it")
        return {"function": value.__qualname__, "module": value.__module__, "code": code_digest(value)}
    arrays: dict[str, Any] = {}
    packed = pack(value, arrays)
    return _encode(source(value), inputs) if arrays else packed


def decode_argument(encoded: Any, value_of: Callable[[str], Any]) -> Any:
    """An argument as its operator's function takes it."""
    match encoded:
        case list():
            return [decode_argument(item, value_of) for item in encoded]
        case {"stage": key}:
            return value_of(key)
        case {"function": name, "module": module}:
            return reduce(getattr, name.split("."), importlib.import_module(module))
    return unpack(encoded, {})


def check_code(module: str, recipe: dict[str, Any]) -> None:
    """Refuse to store the results of edited code under the key of the old."""
    arguments, functions = list(recipe["arguments"].values()), []
    for encoded in arguments:
        match encoded:
            case list():
                arguments += encoded
            case {"function": _}:
                functions.append(encoded)
    if (code := repr([module, recipe["operator"], recipe["code"], functions])) in CHECKED:
        return
    changed = [] if Operator.find(module, recipe["operator"]).identity == recipe["code"] else [recipe["operator"]]
    changed += [each["function"] for each in functions if code_digest(decode_argument(each, str)) != each["code"]]
    if changed:
        raise InputError(f"{changed[0]}, or what it uses, has changed since it was planned; run the whole job again")
    CHECKED[code] = module, recipe


class _Decorator:
    """Use as `@transform`, or as `@transform(version=2)` once one of Lateen's own operators changes its results."""

    def __init__(self, kind: str, version: int = 1) -> None:
        self.kind, self.version = kind, version

    def __call__(self, function: Callable[..., Any] | None = None, /, *, version: int = 1) -> Any:
        return _Decorator(self.kind, version) if function is None else Operator(function, self.kind, self.version)


transform = _Decorator("transform")
optimizer = _Decorator("optimizer")
join = _Decorator("join")
inline = _Decorator(INLINE)
"""For what is too cheap to be a task, such as a view. It runs inside each stage that uses it, and is not stored."""


@inline
def seeded(value: Any, seed: int) -> Any:
    """The same value under another key, so that every stage above it draws other random numbers."""
    return value
