"""Tagged words without ids: a token a line in columns, or a sentence a line as `word/TAG` or `word_TAG`."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from statistics import mode

from lateen.data.errors import InputError, counted, excerpt
from lateen.data.formats.tokens import between_spaces, visible
from lateen.data.sentence import EMPTY, Sentence, check_length
from lateen.data.tags.tagsets import is_familiar
from lateen.data.text_files.lines import Line, blocks

Row = tuple[int, list[str]]

_SENTENCES_TO_JUDGE = 20
_COLUMNS = ("word", "tag", "head", "label")
_HEADER = re.compile(r"(word|token|form)s?\s+(tag|[ux]?pos)s?(\s|$)", re.IGNORECASE)
_QUOTED = re.compile(r'"((?:[^"]|"")+)"')


def read_columns(path: Path, lines: Iterable[Line]) -> Iterator[Sentence]:
    """Word, and perhaps tag, head and label, a token a line. A `#` with a tag after it is a word, not a comment."""
    sentences = blocks(lines)
    start = list(islice(sentences, _SENTENCES_TO_JUDGE))
    tabs = any("\t" in line for block in start for _, line in block)
    tables = (_rows(path, block, tabs) for block in chain(start, sentences))
    first = next(filter(None, tables), [])
    if first and _HEADER.match(" ".join(first[0][1])):
        del first[0]
    width = _width(path, [row for block in start for row in _rows(path, block, tabs)], first)
    for rows in filter(None, chain([first], tables)):
        for number, row in rows:
            if cause := _fault(row, width):
                raise InputError.at(path, number, cause)
        yield Sentence.of(path, [number for number, _ in rows], *zip(*[row for _, row in rows], strict=True))


def _rows(path: Path, block: list[Line], tabs: bool) -> list[Row]:
    """A sentence's lines, less any comments, as fields."""
    check_length(path, block[0][0], len(block))
    return [
        (number, _fields(line, tabs))
        for number, line in block
        if not (line[0] == "#" and "\t" not in line and (" = " in line or (tabs and line != "#")))
    ]


def _fields(line: str, tabs: bool) -> list[str]:
    fields = line.split("\t" if tabs else None)
    if " " in line:
        fields = [field.strip() for field in fields]
    if '"' in line:  # Spreadsheets quote a field that holds a comma or a quotation mark.
        fields = [quoted[1].replace('""', '"') if (quoted := _QUOTED.fullmatch(field)) else field for field in fields]
    return fields


def _width(path: Path, rows: list[Row], first: list[Row]) -> int:
    """The usual number of columns in a file that begins with these rows, whose first column must be the words."""
    if len(first) > 1 and all(row[0] == str(position) for position, (_, row) in enumerate(first, 1)):
        cause = "the first column holds ids; give word, tag and head without them, or all 10 of CoNLL-U"
        raise InputError.at(path, first[0][0], cause)
    if 2 * sum(len(row) > 1 and is_familiar(row[0]) and not is_familiar(row[1]) for _, row in rows) > len(rows) > 2:
        raise InputError.at(path, rows[0][0], "the first column holds tags; put the words first")
    return min(mode([len(row) for _, row in rows] or [1]), len(_COLUMNS))


def _fault(row: list[str], width: int) -> str:
    if len(row) != width or not all(map(str.strip, row)):
        found = sum(map(bool, map(str.strip, row)))
        return f"expected {counted(width, 'column')} ({', '.join(_COLUMNS[:width])}), found {found}"
    if width > 1 and " " in row[1]:
        return f"{excerpt(row[1])} is not a tag; name the format with --format"
    if width > 2 and not (row[2].isdecimal() or row[2] == EMPTY):
        return f"the third column, {excerpt(row[2])}, is not a head's number; keep only word and tag"
    return ""


def read_slashed(path: Path, lines: Iterable[Line], joiner: str = "/") -> Iterator[Sentence]:
    for number, line in lines:
        if tokens := between_spaces(visible(line)):
            check_length(path, number, len(tokens))
            forms, _, tags = zip(*[token.rpartition(joiner) for token in tokens], strict=True)
            if "" in forms or "" in tags:
                faulty = next(token for token, *parts in zip(tokens, forms, tags, strict=True) if "" in parts)
                raise InputError.at(path, number, f"expected word{joiner}TAG, found {excerpt(faulty)}")
            yield Sentence.of(path, [number] * len(forms), forms, tags)
