"""A hash of a user's code, so that editing an operator, or anything that it calls, gives fresh results."""

import hashlib
import inspect
import site
import sysconfig
from collections.abc import Iterator
from types import CodeType
from typing import Any

from lateen.data.records import fingerprint

_INSTALLED = (sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages())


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
    thing = thing if inspect.ismodule(thing) else inspect.unwrap(thing)
    if isinstance(thing, property):
        yield from _describe(thing.fget, home, names, seen)
    elif isinstance(thing, list | tuple | dict):
        for part in thing.items() if isinstance(thing, dict) else thing:
            yield from _describe(part, home, names, seen)
    elif isinstance(thing, set | frozenset):
        yield repr(sorted(map(repr, thing)))
    elif inspect.ismodule(thing):
        for name in names if _is_the_users(thing, home) else []:
            if name in vars(thing) and not inspect.ismodule(vars(thing)[name]):
                yield from _describe(vars(thing)[name], home, [], seen)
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


def _definition(thing: Any, home: str, seen: set[int]) -> Iterator[str]:
    if inspect.isclass(thing):
        members = {name: member for name, member in vars(thing).items() if callable(member) or name[0] != "_"}
        yield from _describe([thing.__bases__, members], home, [], seen)
        return
    # Bytecode, unlike source, is there in a notebook too, and ignores comments and layout.
    codes = list(_nested(thing.__code__))
    names = [name for code in codes for name in code.co_names]
    for code in codes:
        yield code.co_code.hex()
        constants = [value for value in code.co_consts if not isinstance(value, CodeType)]
        yield repr([sorted(map(repr, value)) if isinstance(value, frozenset) else value for value in constants])
    used = [thing.__globals__[name] for name in names if name in thing.__globals__]
    captured = [cell.cell_contents for cell in thing.__closure__ or ()]
    yield from _describe([names, thing.__defaults__, thing.__kwdefaults__, used, captured], home, names, seen)


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)
