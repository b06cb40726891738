"""Tagged words without ids: two or three columns, or a sentence a line as `word/TAG`."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from lateen.data.errors import InputError, excerpt
from lateen.data.files import Line
from lateen.data.formats.conllu import blocks, sentence_of
from lateen.data.treebank import EMPTY, Sentence


def read_columns(path: Path, lines: Iterable[Line]) -> Iterator[Sentence]:
    """Word, tag and perhaps head, a token a line. `#` is a word here, not a comment."""
    width = 0
    for block in blocks(lines):
        tokens = []
        for number, line in block:
            row = [field.strip() for field in line.split("\t")] if "\t" in line else line.split()
            width = width or min(max(len(row), 2), 3)
            if len(row) != width or "" in row:
                names = "word, tag, head" if width == 3 else "word, tag"
                found = len(row) - row.count("")
                raise InputError.at(path, number, f"expected {width} columns ({names}), found {found}")
            if " " in row[1]:
                raise InputError.at(path, number, f"{excerpt(row[1])} is not a tag; name the format with --format")
            if width == 3 and not (row[2].isdecimal() or row[2] == EMPTY):
                raise InputError.at(path, number, f"the third column, {excerpt(row[2])}, is not a head's number")
            tokens.append((number, row[0], row[1], row[2] if width == 3 else EMPTY))
        yield sentence_of(path, tokens)


def read_slashed(path: Path, lines: Iterable[Line]) -> Iterator[Sentence]:
    for number, line in lines:
        tokens = []
        for token in line.split():
            form, _, tag = token.rpartition("/")
            if not form or not tag:
                raise InputError.at(path, number, f"expected word/TAG, found {excerpt(token)}")
            tokens.append((number, form, tag, EMPTY))
        if tokens:
            yield sentence_of(path, tokens)
