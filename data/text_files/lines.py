"""Reading the lines of a text file, however it was saved."""

import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import Any

from lateen.data.errors import InputError
from lateen.data.files import STANDARD_INPUT
from lateen.data.text_files.encodings import Decoding

Line = tuple[int, str]
"""A line's number, from 1, and its text without the line end."""

_BATCH = _PEEKED = 32_768
_MANY_RETURNS = re.compile(r"(?:\r[^\r\n\0]+){3}")
_BYTE_ORDER_MARK = "\ufeff"


def read_lines(path: Path, encoding: str | None = None, errors: str = "surrogateescape") -> Iterator[Line]:
    """The numbered lines of a text file, gzipped or not; `-` is standard input.

    `encoding` is the value of `--encoding`. Leave it out for a file that this option does not cover, which is UTF-8.
    With `errors="replace"`, bytes that cannot be decoded are U+FFFD, and no fault.
    """
    return lines_of(read_batches(path, encoding, errors))


def lines_of(batches: Iterable[bytes]) -> Iterator[Line]:
    return enumerate(chain.from_iterable(batch.decode().split("\n")[:-1] for batch in batches), 1)


def read_batches(path: Path, encoding: str | None = None, errors: str = "surrogateescape") -> Iterator[bytes]:
    """A text file in UTF-8, some lines at a time. Every line ends in a line feed alone."""
    line, decoding = 1, Decoding.of(path, encoding)
    try:
        with ExitStack() as stack:
            stream: Any = sys.stdin.buffer if path == STANDARD_INPUT else stack.enter_context(path.open("rb", _PEEKED))
            if stream.peek(2).startswith(b"\x1f\x8b"):
                stream = stack.enter_context(gzip.open(stream))
            # Carriage returns end lines only where they outnumber line feeds, as on old Macs.
            start = stream.peek(_PEEKED)
            newline = None if start.count(b"\r") > 2 * start.count(b"\n") else "\n"
            file = stack.enter_context(io.TextIOWrapper(stream, decoding.name, errors, newline))
            while text := file.read(_BATCH):
                # An endless run of zeros has no line end to wait for.
                text += "" if "\0" in text else file.readline()
                if "\r" in text and (mixed := _MANY_RETURNS.search(text)):
                    cause = "lines end in carriage returns here, but in line feeds elsewhere; save it with one kind"
                    raise InputError.at(path, line + text.count("\n", 0, mixed.start()), cause)
                batch = decoding.in_utf_8(_tidy(text), line)
                line += batch.count(b"\n")
                yield batch
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise InputError.at(path, line, "the gzip file is cut short or damaged, here or soon after") from None
    except UnicodeError:
        raise decoding.error(line) from None
    except LookupError:
        raise InputError(f"--encoding {decoding.name}: no such encoding") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def _tidy(text: str) -> str:
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", " ")
    if _BYTE_ORDER_MARK in text:  # Files that were joined have one at the start of each.
        text = text.removeprefix(_BYTE_ORDER_MARK).replace(f"\n{_BYTE_ORDER_MARK}", "\n")
    return text if text.endswith("\n") else f"{text}\n"


def blocks(lines: Iterable[Line]) -> Iterator[list[Line]]:
    """The runs of lines between blank ones, without trailing space."""
    block: list[Line] = []
    for number, line in lines:
        if line := line.rstrip():
            block.append((number, line))
        elif block:
            yield block
            block = []
    if block:
        yield block
