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
from pathlib import Path
from typing import Any, BinaryIO

from lateen.data.errors import InputError

STANDARD_INPUT = Path("-")
SAMPLE = Path(__file__).parent / "sample" / "english.conllu"
TEMPORARY_SUFFIX = ".lateen-tmp"

Line = tuple[int, str]
"""A line's number, from 1, and its text without the line end."""

_UNDECODED = re.compile("[\0\udc80-\udcff]")
_ABOUT_A_CORPUS = re.compile(r"(readme|licen[cs]e|contributing)\b|stats\.xml$|eval\.log$|\.", re.IGNORECASE)
_TREEBANK = re.compile(r"\.conll[ux]?(\.gz)?$", re.IGNORECASE)


def find_files(spec: str | os.PathLike[str]) -> list[Path]:
    """The files that a path, a folder, a glob or a comma list of these stands for."""
    path = Path(spec).expanduser()
    if path.is_dir():
        return _files_in(path)
    if path == STANDARD_INPUT or path.exists():
        return [path]
    if "," in str(spec):
        return [file for part in str(spec).split(",") if part.strip() for file in find_files(part.strip())]
    matches = sorted(glob.glob(str(path), recursive=True))  # noqa: PTH207 (the pattern may be absolute)
    if not matches:
        raise InputError(f"{spec}: no such file")
    return list(dict.fromkeys(file for match in matches for file in find_files(match)))


def _files_in(folder: Path) -> list[Path]:
    files = sorted(file for file in folder.iterdir() if file.is_file() and not _ABOUT_A_CORPUS.match(file.name))
    if not files:
        raise InputError(f"{folder}: the folder holds no corpus files")
    # Released treebanks come with their plain text beside them.
    return [file for file in files if _TREEBANK.search(file.name)] or files


def read_lines(path: Path, encoding: str = "utf-8") -> Iterator[Line]:
    """The numbered lines of a text file, gzipped or not; `-` is standard input."""
    number = 0
    try:
        with ExitStack() as stack:
            stream: Any = sys.stdin.buffer if path == STANDARD_INPUT else stack.enter_context(path.open("rb"))
            if stream.peek(2).startswith(b"\x1f\x8b"):
                stream = stack.enter_context(gzip.open(stream))
            text = stack.enter_context(io.TextIOWrapper(stream, encoding, errors="surrogateescape"))
            for number, line in enumerate(text, 1):
                if ("\0" in line or not line.isascii()) and _UNDECODED.search(line):
                    cause = "a binary file, or not" if "\0" in line else "not"
                    raise InputError.at(path, number, f"{cause} {encoding} text; name its encoding with --encoding")
                yield number, line.rstrip("\n").lstrip("\ufeff")
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise InputError.at(path, number + 1, "the gzip file is cut short or damaged") from None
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
