"""Reading a corpus in any supported format."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, dropwhile, islice
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from lateen.data.errors import InputError
from lateen.data.files import find_files
from lateen.data.formats import conllu, interlinear, penn, tagged, text, vertical
from lateen.data.formats.detection import LINES_TO_DETECT, detect_format
from lateen.data.sentence import Sentence
from lateen.data.text_files.lines import Line, lines_of, read_batches
from lateen.data.treebank import Treebank

SENTENCE_READERS: dict[str, Callable[[Path, Iterable[Line]], Iterator[Sentence]]] = {
    "columns": tagged.read_columns,
    "slashed": tagged.read_slashed,
    "underscored": partial(tagged.read_slashed, joiner="_"),
    "vertical": vertical.read,
    "penn": penn.read,
    "interlinear": interlinear.read,
    "tokenized": text.read_tokenized,
    "text": text.read_running,
}
FORMATS = ("auto", "conllu", *SENTENCE_READERS)
_SENTENCES_AT_ONCE = 500
_TOKENS_IN_A_PART, _TOKENS_IN_THE_LAST = 200_000, 20_000

Files = str | PathLike[str] | Iterable[Path]


def read_treebank(
    files: Files,
    format: str = "auto",
    encoding: str | None = "utf-8",
    marks: str | None = None,
    tokenized: bool = False,
    **splitting: Any,
) -> Treebank:
    """Read files whole, given as paths or as `find_files` takes them.

    `encoding` is as `--encoding` takes it, or None for files that can only be UTF-8.
    Running text is split by `read_running`, which takes `marks` and the other `splitting` options.
    With `tokenized`, a file that `auto` would take for running text is read as it stands.
    """
    return Treebank.joined(
        chain([Treebank.of([])], _pieces(files, format, encoding, tokenized, marks=marks, **splitting))
    )


def read_parts(
    files: Files,
    format: str = "auto",
    encoding: str | None = "utf-8",
    marks: str | None = None,
    tokenized: bool = False,
    **splitting: Any,
) -> Iterator[Treebank]:
    """`read_treebank` in bounded memory. No part of a long text is too short to tell its tag set by."""
    held, tokens = [], 0
    for piece in _pieces(files, format, encoding, tokenized, marks=marks, **splitting):
        held.append(piece)
        tokens += piece.offsets[-1]
        while tokens >= _TOKENS_IN_A_PART + _TOKENS_IN_THE_LAST:
            whole = Treebank.joined(held)
            cut = int(np.searchsorted(whole.offsets, _TOKENS_IN_A_PART))
            held, tokens = [whole.take(np.arange(cut, len(whole)))], tokens - whole.offsets[cut]
            whole = whole.take(np.arange(cut))
            yield whole
    yield Treebank.joined(held)


def paths_of(files: Files) -> list[Path]:
    return find_files(files) if isinstance(files, str | PathLike) else list(files)


def _pieces(files: Files, format: str, encoding: str | None, tokenized: bool, **splitting: Any) -> Iterator[Treebank]:
    if format not in FORMATS:
        raise InputError(f"--format {format}: expected one of {', '.join(FORMATS)}")
    for path in paths_of(files):
        seen: list[bytes] = []
        batches = read_batches(path, encoding)
        lines = dropwhile(lambda line: not line[1].strip(), lines_of(_noting(batches, seen)))
        start = [line for line in islice(lines, LINES_TO_DETECT) if line[1].strip()]
        if not start:
            raise InputError.at(path, 1, "the file is empty")
        name = detect_format(path, start) if format == "auto" else format
        name = "tokenized" if tokenized and (format, name) == ("auto", "text") else name
        pieces = _read_as(name, path, chain(seen, batches), splitting)
        first = next(pieces, None)
        if first is None:
            raise InputError.at(path, 1, "the file holds no sentence")
        yield from chain([first], pieces)


def _noting(batches: Iterator[bytes], seen: list[bytes]) -> Iterator[bytes]:
    """Keeps what it gives, since a pipe cannot be read twice."""
    for batch in batches:
        seen.append(batch)
        yield batch


def _read_as(format: str, path: Path, batches: Iterable[bytes], splitting: dict[str, Any]) -> Iterator[Treebank]:
    if format == "conllu":
        return conllu.read(path, batches)
    lines = lines_of(batches)
    sentences = (
        text.read_running(path, lines, **splitting) if format == "text" else SENTENCE_READERS[format](path, lines)
    )
    return map(Treebank.of, iter(lambda: list(islice(sentences, _SENTENCES_AT_ONCE)), []))
