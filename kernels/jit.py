"""How every kernel is compiled: cached on disk, serial, and free of the GIL."""

import hashlib
import inspect
import multiprocessing
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import IndexDataCacheFile
from numba.extending import register_jitable

from lateen.data.errors import InputError
from lateen.kernels.parallel.threads import thread_count

F = TypeVar("F", bound=Callable[..., Any])

# A wrapper for C callers would be one more copy of each function for LLVM to optimise.
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}
_KERNELS: list[Any] = []
_PATIENCE_SECONDS = 60
_compiled_by_last_call = 0

if numba.config.DISABLE_JIT:
    raise InputError("NUMBA_DISABLE_JIT is set, but Lateen's kernels run only when compiled; unset it")


class _LabelledFiles(IndexDataCacheFile):
    """numba takes no lock, so processes that save at once can leave one signature's code under another's name."""

    def save(self, key: Any, data: Any) -> None:
        super().save(key, (self._version, key, data))

    def load(self, key: Any) -> Any:
        found = super().load(key)
        return found[2] if found and found[:2] == (self._version, key) else None


def kernel(function: F) -> F:
    """Compile a function with numba on its first call."""
    compiled = numba.njit(function, nogil=True, **_OPTIONS)
    with suppress(RuntimeError):  # With no folder to write to, each process compiles.
        compiled.enable_caching()
        # numba checks only the function's own file, and would go on running an old callee from another.
        # The stamp goes in the version, since the rest of an old index may name types that are gone.
        cached = compiled._cache
        cached._cache_file = files = _LabelledFiles(cached.cache_path, cached._impl.filename_base, None)
        files._version += _source_stamp(function.__module__)
    _KERNELS.append(compiled)
    return cast(F, compiled)


def inlined(function: F) -> F:
    """Compile a small helper into the kernels that call it. It may not allocate arrays."""
    # `njit` would compile it again for every constant that it is called with.
    return cast(F, register_jitable(forceinline=True, _nrt=False, **_OPTIONS)(function))


def side_by_side(first: Callable[[], object], second: Callable[[], object]) -> None:
    """Call two functions that use different kernels, or different signatures of one.

    numba compiles on one core. So if it has had to compile since the last call, a forked process fills the cache
    for the second.
    """
    global _compiled_by_last_call
    may_fork = sys.platform == "linux" and thread_count() > 1 and not multiprocessing.current_process().daemon
    if may_fork and _compiled_so_far() > _compiled_by_last_call:
        helper = multiprocessing.get_context("fork").Process(target=_quietly, args=(second,), daemon=True)
        helper.start()
        first()
        helper.join(_PATIENCE_SECONDS)
        helper.kill()
    else:
        first()
    second()
    _compiled_by_last_call = _compiled_so_far()


def _compiled_so_far() -> int:
    return sum(len(each.stats.cache_misses) for each in _KERNELS)


def _quietly(use: Callable[[], object]) -> None:
    with suppress(BaseException):  # The parent meets the same error, or the same Ctrl-C.
        use()


@cache
def _source_stamp(name: str) -> str:
    """A hash of a module's source, and of the modules of its project that it imports from."""
    module = sys.modules[name]
    project = name.partition(".")[0] + "."
    digest = hashlib.sha256(Path(inspect.getfile(module)).read_bytes())
    imported = {
        value.__name__ if inspect.ismodule(value) else getattr(value, "__module__", None) or name
        for value in vars(module).values()
    }
    for other in sorted(imported - {name}):
        if other.startswith(project):
            digest.update(_source_stamp(other).encode())
    return digest.hexdigest()
