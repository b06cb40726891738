"""Finding users' files, reading their lines, and writing a file whole or not at all."""

import glob
import gzip
import io
import os
import re
import sys
import uuid
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

from lateen.data.errors import InputError

STANDARD_INPUT = Path("-")
SAMPLE = Path(__file__).parent / "sample" / "english.conllu"
TEMPORARY_SUFFIX = ".lateen-tmp"

Line = tuple[int, str]
"""A line's number, from 1, and its text without the line end."""

_BATCH = 4096
_UNDECODED = re.compile("[\0\udc80-\udcff]")
_NOT_A_CORPUS = re.compile(
    r"(readme|licen[cs]e|contributing)(\.\w+)?|stats\.xml|eval\.log|thumbs\.db|desktop\.ini|\..*|~\$.*|.*(~|\.bak)",
    re.IGNORECASE,
)
_TREEBANK = re.compile(r"\.conll[ux]?(\.gz)?$", re.IGNORECASE)


def find_files(spec: str | os.PathLike[str]) -> list[Path]:
    """The files that a path, a folder, a glob or a comma list of these stands for."""
    # Unlike Path's methods, those of os.path accept any text: a long list, or ~ before an unknown name.
    name = os.path.expanduser(spec)  # noqa: PTH111
    if os.path.isdir(name):  # noqa: PTH112
        return _files_in(Path(name))
    if name == str(STANDARD_INPUT) or os.path.lexists(name):
        return [Path(name)]
    matches = [Path(match) for match in sorted(glob.glob(name, recursive=True))]  # noqa: PTH207
    if files := [match for match in matches if not match.is_dir()]:
        return [file for file in files if not _NOT_A_CORPUS.fullmatch(file.name)] or files
    if matches:
        return [file for folder in matches for file in _files_in(folder)]
    if "," in name and (parts := list(filter(None, map(str.strip, name.split(","))))):
        return [file for part in parts for file in find_files(part)]
    raise InputError(f"{spec or repr(spec)}: no such file")


def _files_in(folder: Path) -> list[Path]:
    files = sorted(file for file in folder.iterdir() if file.is_file() and not _NOT_A_CORPUS.fullmatch(file.name))
    if not files:
        raise InputError(f"{folder}: the folder holds no corpus files; for those in folders under it, give {folder}/**")
    # Released treebanks come with their plain text beside them.
    return [file for file in files if _TREEBANK.search(file.name)] or files


def read_lines(path: Path, encoding: str = "utf-8") -> Iterator[Line]:
    """The numbered lines of a text file, gzipped or not; `-` is standard input."""
    return enumerate(chain.from_iterable(_batches_of_lines(path, encoding)), 1)


def _batches_of_lines(path: Path, encoding: str) -> Iterator[list[str]]:
    number = 0
    try:
        with ExitStack() as stack:
            stream: Any = sys.stdin.buffer if path == STANDARD_INPUT else stack.enter_context(path.open("rb"))
            if stream.peek(2).startswith(b"\x1f\x8b"):
                stream = stack.enter_context(gzip.open(stream))
            file = stack.enter_context(io.TextIOWrapper(stream, encoding, errors="surrogateescape"))
            while text := file.read(_BATCH):
                # An endless run of zeros has no line end to wait for.
                text += "" if "\0" in text else file.readline()
                if ("\0" in text or not text.isascii()) and (fault := _UNDECODED.search(text)):
                    cause = "a binary file, or not" if "\0" in text else "not"
                    line = number + 1 + text.count("\n", 0, fault.start())
                    raise InputError.at(path, line, f"{cause} {encoding} text; name its encoding with --encoding")
                # Files that were joined have a byte-order mark at the start of each.
                lines = f"\n{text}".replace("\n\ufeff", "\n").removesuffix("\n").split("\n")[1:]
                number += len(lines)
                yield lines
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise InputError.at(path, number + 1, "the gzip file is cut short or damaged, here or soon after") from None
    except UnicodeError:
        raise InputError.at(path, number + 1, f"not {encoding} text; check --encoding") from None
    except LookupError:
        raise InputError(f"--encoding {encoding}: no such encoding") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def temporary_beside(path: Path) -> Path:
    return path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}{TEMPORARY_SUFFIX}")


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """Open a file that appears under its name only once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = temporary_beside(path)
    try:
        with temporary.open("wb") as file:
            yield file
        temporary.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        temporary.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with writing(path) as file:
        file.write(text.encode())
