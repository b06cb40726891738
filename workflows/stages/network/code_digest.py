"""A hash of a user's code, so that editing an operator, or anything that it calls, gives fresh results."""

import dis
import hashlib
import importlib.util
import inspect
import re
import site
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum
from functools import cached_property, partial
from numbers import Number
from pathlib import PurePath
from types import CodeType, MethodType, ModuleType, SimpleNamespace
from typing import Any

from lateen.data.records import fingerprint
from lateen.workflows.stages.network.stage import in_order

_INSTALLED = (sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages())
_VALUES = (bytes, Enum, Number, PurePath, range, slice)
_MACHINERY = re.compile(r"__.*__|_[a-z].*[^_]_|_abc_impl|_is_protocol")  # What Python, abc and enum put in a class.
_PARTS = {property: ["fget"], cached_property: ["func"], partial: ["func", "args", "keywords"]}
_PARTS[MethodType] = ["__func__", "__self__"]


def code_digest(thing: Any) -> str:
    """Covers a function or class, and the functions, classes and constants of the user's that it names."""
    home = thing.__module__.partition(".")[0]
    return hashlib.sha256("\n".join(_describe(thing, home, [], set())).encode()).hexdigest()[:24]


def _is_the_users(thing: Any, home: str) -> bool:
    module = inspect.getmodule(thing)
    package = (module.__name__ if module else getattr(thing, "__module__", None) or "").partition(".")[0]
    file = getattr(module, "__file__", None)
    return package != "lateen" and (package == home or (file is not None and not file.startswith(_INSTALLED)))


def _describe(thing: Any, home: str, names: list[str], seen: set[int]) -> Iterator[str]:
    if not inspect.ismodule(thing):
        # A decorator's wrapper passes for the function inside, but its globals tell where it was written.
        thing = inspect.unwrap(thing, stop=lambda wrapper: _is_the_users(_written_in(wrapper), home))
    if parts := _PARTS.get(type(thing)):
        yield from _describe([getattr(thing, part) for part in parts], home, names, seen)
    elif isinstance(thing, list | tuple | dict):
        if id(thing) not in seen:  # Only while inside it, for one that holds itself.
            seen.add(id(thing))
            for part in thing.items() if isinstance(thing, dict) else thing:
                yield from _describe(part, home, names, seen)
            seen.remove(id(thing))
    elif isinstance(thing, set | frozenset):
        yield repr(sorted(map(repr, thing)))
    elif inspect.ismodule(thing):
        for name in names if _is_the_users(thing, home) else []:
            if name in vars(thing):
                yield from _describe(vars(thing)[name], home, [other for other in names if other != name], seen)
    elif inspect.isfunction(thing) or inspect.isclass(thing):
        yield thing.__qualname__
        if _is_the_users(thing, home) and id(thing) not in seen:
            seen.add(id(thing))
            yield from _definition(thing, home, seen)
    else:
        try:
            yield fingerprint(thing)
        except TypeError:
            yield from _describe([type(thing), getattr(thing, "pattern", None)], home, [], seen)
            yield from _contents(thing, home, seen)


def _written_in(thing: Any) -> ModuleType | None:
    return sys.modules.get(thing.__globals__["__name__"]) if inspect.isfunction(thing) else None


def _contents(thing: Any, home: str, seen: set[int]) -> Iterator[str]:
    """The fields of an object of the user's own class, or the value of a plain one."""
    if isinstance(thing, _VALUES):
        yield repr(thing)
    elif (isinstance(thing, SimpleNamespace) or _is_the_users(type(thing), home)) and id(thing) not in seen:
        seen.add(id(thing))
        slots = [getattr(thing, name, None) for name in getattr(thing, "__slots__", ())]
        yield from _describe([getattr(thing, "__dict__", None), slots], home, [], seen)


def _definition(thing: Any, home: str, seen: set[int]) -> Iterator[str]:
    if inspect.isclass(thing):
        members = {name: part for name, part in vars(thing).items() if callable(part) or not _MACHINERY.fullmatch(name)}
        if hasattr(thing, "task_family"):  # Luigi adds a private set to a task's class once it is used.
            members = {name: part for name, part in members.items() if (name[0], type(part)) != ("_", set)}
        yield from _describe([thing.__bases__, members], home, [], seen)
        return
    # Bytecode, unlike source, is there in a notebook too, and ignores comments and layout.
    codes = in_order([thing.__code__], lambda code: [part for part in code.co_consts if isinstance(part, CodeType)])
    names = [name for code in codes for name in code.co_names]
    for code in codes:
        yield code.co_code.hex()
        constants = [value for value in code.co_consts if not isinstance(value, CodeType)]
        yield repr([sorted(map(repr, value)) if isinstance(value, frozenset) else value for value in constants])
    used = [thing.__globals__[name] for name in names if name in thing.__globals__]
    used += [module for code in codes for module in _imported(code, thing.__globals__.get("__package__"), home)]
    captured = [cell.cell_contents for cell in thing.__closure__ or ()]
    yield from _describe([names, thing.__defaults__, thing.__kwdefaults__, used, captured], home, names, seen)


def _imported(code: CodeType, package: str | None, home: str) -> Iterator[ModuleType]:
    """The user's modules that a function imports in its body. Libraries stay unloaded."""
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    for level, members, step in zip(steps, steps[1:], steps[2:], strict=False):
        if step.opname == "IMPORT_NAME":
            with suppress(ImportError, ValueError):
                name = importlib.util.resolve_name("." * level.argval + step.argval, package)
                spec = importlib.util.find_spec(top := name.partition(".")[0])
                paths = [spec.origin] if spec and spec.has_location else spec and spec.submodule_search_locations
                if top != "lateen" and (top == home or any(not str(p).startswith(_INSTALLED) for p in paths or ())):
                    yield __import__(name, fromlist=members.argval or ())
