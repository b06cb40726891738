"""The files that a plan is made from."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from lateen.data.errors import InputError
from lateen.data.files import STANDARD_INPUT, find_files

Stamp = list[tuple[Path, int, int]]

_FOUND: ContextVar[dict[str, Stamp]] = ContextVar("inputs")


def input_files(spec: str) -> list[Path]:
    """The files that an option names. While a job plans, their contents become part of its run's recipe."""
    files = find_files(spec)
    for file in files:
        if file == STANDARD_INPUT or not file.is_file():
            raise InputError(f"{file}: a task reads its input more than once, so it must be a file")
    _FOUND.get({})[spec] = stamp_of(spec)
    return files


def input_file(spec: str) -> Path:
    """`input_files`, for an option that takes just one."""
    first, *others = input_files(spec)
    if others:
        raise InputError(f"{spec}: names {len(others) + 1} files, where one is expected")
    return first


def stamp_of(spec: str) -> Stamp:
    return [(file, file.stat().st_mtime_ns, file.stat().st_size) for file in find_files(spec)]


@contextmanager
def noting_inputs() -> Iterator[dict[str, Stamp]]:
    """Gives what `input_files` finds inside the block."""
    token = _FOUND.set({})
    try:
        yield _FOUND.get()
    finally:
        _FOUND.reset(token)
