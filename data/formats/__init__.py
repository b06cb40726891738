"""Reading a corpus in any supported format."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, dropwhile, islice
from os import PathLike
from pathlib import Path

from lateen.data.errors import InputError
from lateen.data.files import find_files, read_lines
from lateen.data.formats import conllu, penn, tagged, text
from lateen.data.formats.detection import detect_format
from lateen.data.treebank import Sentence, Treebank

_READERS = {
    "conllu": conllu.read,
    "columns": tagged.read_columns,
    "slashed": tagged.read_slashed,
    "penn": penn.read,
    "tokenized": text.read_tokenized,
    "text": text.read_running,
}
FORMATS = ("auto", *_READERS)
_LINES_TO_DETECT = 400

Files = str | PathLike[str] | Iterable[Path]


def read_sentences(
    files: Files, format: str = "auto", encoding: str = "utf-8", marks: str | None = None, tokenized: bool = False
) -> Iterator[Sentence]:
    """Stream the sentences of files, given as paths or as `find_files` takes them.

    With `tokenized`, a file that `auto` would take for running text is read as it stands.
    """
    if format not in FORMATS:
        raise InputError(f"--format {format}: expected one of {', '.join(FORMATS)}")
    for path in find_files(files) if isinstance(files, str | PathLike) else files:
        lines = dropwhile(lambda line: not line[1].strip(), read_lines(path, encoding))
        start = list(islice(lines, _LINES_TO_DETECT))
        if not start:
            raise InputError.at(path, 1, "the file is empty")
        name = detect_format(path, [line for line in start if line[1].strip()]) if format == "auto" else format
        name = "tokenized" if tokenized and (format, name) == ("auto", "text") else name
        reader = partial(text.read_running, marks=marks) if name == "text" else _READERS[name]
        sentences = reader(path, chain(start, lines))
        first = next(sentences, None)
        if first is None:
            raise InputError.at(path, 1, "the file holds no sentence")
        yield from chain([first], sentences)


def read_treebank(files: Files, format: str = "auto", encoding: str = "utf-8", marks: str | None = None) -> Treebank:
    """Read files whole. `marks` are the only punctuation marks, for splitting running text."""
    return Treebank(list(read_sentences(files, format, encoding, marks)))
