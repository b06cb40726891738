"""The file format of counts, grammars and models: an `.npz` of arrays with a JSON header. Nothing is pickled.

A storable value is a number, a string, None, an array, a `@record`, or a list or string-keyed dict of these.
"""

import dataclasses
import hashlib
import importlib
import io
import json
import pkgutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO, TypeVar, dataclass_transform

import numpy as np

from lateen.data.errors import InputError
from lateen.data.files import writing

FORMAT_VERSION = 1
IF_SET = {"stored": "if set"}
"""The metadata of a field that is left out of files while it has its default."""

T = TypeVar("T")
_RECORDS: dict[str, dict[str, type]] = {}
"""By name, and then by module."""


@dataclass_transform(frozen_default=True, eq_default=False)
def record(cls: type[T]) -> type[T]:
    """Make a frozen dataclass that can be stored. Files know it by its name, with its module if that is ambiguous."""
    _RECORDS.setdefault(cls.__name__, {})[cls.__module__] = dataclasses.dataclass(frozen=True, eq=False)(cls)
    return cls


def _is_lateens(module: str) -> bool:
    return module.startswith("lateen.")


@cache
def _import_lateens() -> None:
    """A command imports only the records that it expects, but may be given any."""
    for module in pkgutil.walk_packages([str(Path(__file__).parent)], f"{__package__}."):
        importlib.import_module(module.name)


def _classes_called(name: str) -> dict[str, type]:
    if not any(map(_is_lateens, _RECORDS.get(name, {}))):
        _import_lateens()
    return _RECORDS.get(name, {})


def _name_of(cls: type) -> str:
    alone = _is_lateens(cls.__module__) or len(_classes_called(cls.__name__)) == 1
    return cls.__name__ if alone else f"{cls.__module__}.{cls.__name__}"


def _class_named(name: str) -> type:
    module, _, short = name.rpartition(".")
    classes = _classes_called(short)
    if (module := module or max(classes, key=_is_lateens, default="")) not in classes:
        raise KeyError(name)
    return classes[module]


def pack(value: Any, arrays: dict[str, np.ndarray]) -> Any:
    """Describe a value in JSON's terms, moving its arrays to `arrays`."""
    if value is None or isinstance(value, str | bool | int | float):
        return value
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        name = f"array{len(arrays)}"
        arrays[name] = value
        return {"array": name}
    if isinstance(value, list | tuple):
        return [item if type(item) is str else pack(item, arrays) for item in value]  # A vocabulary is long.
    if isinstance(value, dict) and all(isinstance(key, str) for key in value):
        return {"dict": {key: pack(item, arrays) for key, item in value.items()}}
    if type(value).__module__ in _RECORDS.get(type(value).__name__, {}):
        fields = {
            field.name: pack(getattr(value, field.name), arrays)
            for field in dataclasses.fields(value)
            if field.metadata != IF_SET or getattr(value, field.name) != field.default
        }
        return {"record": _name_of(type(value)), "fields": fields}
    raise TypeError(f"cannot store a {type(value).__name__}: use numbers, strings, arrays, lists or a @record")


def unpack(packed: Any, arrays: Mapping[str, np.ndarray]) -> Any:
    """The value that `pack` described."""
    if isinstance(packed, list):
        return [item if type(item) is str else unpack(item, arrays) for item in packed]
    if not isinstance(packed, dict):
        return packed
    if "array" in packed:
        return arrays[packed["array"]]
    if "dict" in packed:
        return {key: unpack(item, arrays) for key, item in packed["dict"].items()}
    return _class_named(packed["record"])(**unpack({"dict": packed["fields"]}, arrays))


def _digest(packed: Any, arrays: Mapping[str, np.ndarray]) -> str:
    digest = hashlib.sha256(json.dumps(packed).encode())
    for array in arrays.values():
        digest.update(f"{array.dtype.str}{array.shape}".encode())
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()


def fingerprint(value: Any) -> str:
    """A hash of a storable value's contents."""
    arrays: dict[str, np.ndarray] = {}
    return _digest(pack(value, arrays), arrays)


def dump(value: Any, file: BinaryIO, notes: dict[str, Any] | None = None, compress: bool = True) -> None:
    """Write a value, with notes about it that can be read without it."""
    arrays: dict[str, Any] = {}
    packed = pack(value, arrays)
    header = {"format": FORMAT_VERSION, "sha256": _digest([packed, notes], arrays), "notes": notes}
    for name, part in ("header", header), ("value", packed):
        arrays[name] = np.frombuffer(json.dumps(part).encode(), np.uint8)
    (np.savez_compressed if compress else np.savez)(file, **arrays)


def as_bytes(value: Any) -> bytes:
    """A file's contents: text in UTF-8, bytes as they are, and any other value as an `.npz`."""
    if isinstance(value, str | bytes):
        return value.encode() if isinstance(value, str) else value
    dump(value, buffer := io.BytesIO())
    return buffer.getvalue()


def save(value: Any, path: str | PathLike[str], notes: dict[str, Any] | None = None, compress: bool = True) -> None:
    """`dump` to a file, whole or not at all."""
    with writing(Path(path)) as file:
        dump(value, file, notes, compress)


@contextmanager
def _opened(path: str | PathLike[str]) -> Iterator[tuple[dict[str, Any], Mapping[str, np.ndarray]]]:
    try:
        file = Path(path).open("rb")  # noqa: SIM115 (a failure to open has its own message)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    try:
        with file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            header = json.loads(archive["header"].tobytes())
            if header["format"] > FORMAT_VERSION:
                raise InputError(
                    f"{path}: written by a newer Lateen (format {header['format']}; "
                    f"this one reads up to {FORMAT_VERSION}); upgrade to open it"
                )
            yield header, archive
    except (InputError, MemoryError):
        raise
    except Exception:  # zipfile, its decompressors and numpy's header parser each have errors of their own.
        raise InputError(f"{path}: damaged, or not a file that Lateen wrote") from None


def load_notes(path: str | PathLike[str]) -> dict[str, Any]:
    """A file's notes, without reading its value."""
    with _opened(path) as (header, _):
        return header["notes"] or {}


def load_with_notes(path: str | PathLike[str]) -> tuple[Any, dict[str, Any]]:
    """A file's value and notes, once their checksum is found right."""
    with _opened(path) as (header, archive):
        packed = json.loads(archive["value"].tobytes())
        arrays = {name: archive[name] for name in archive if name.startswith("array")}
        if _digest([packed, header["notes"]], arrays) != header["sha256"]:
            raise ValueError("the checksum differs")
        try:
            return unpack(packed, arrays), header["notes"] or {}
        except KeyError as name:
            raise InputError(f"{path}: holds a {name}, whose module is not imported") from None


def load(path: str | PathLike[str], kind: type[T]) -> T:
    """Read a stored value, which must be a `kind`."""
    value, _ = load_with_notes(path)
    if not isinstance(value, kind):
        raise InputError(f"{path}: holds a {type(value).__name__}, not a {kind.__name__}")
    return value
