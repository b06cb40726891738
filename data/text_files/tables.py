"""Small tables as people type them or spreadsheets save them: lexicons, lists of corpora, matrices."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile, islice

from lateen.data.text_files.lines import Line

Row = tuple[int, list[str]]
"""A line's number, and its cells."""

_DELIMITERS = "\t;,"
"""If rows have several, the first counts: a cell between semicolons may hold a comma, and one between tabs either."""
_NAMED_DELIMITER = re.compile(r'"?sep=(.)"?[\s;,]*', re.IGNORECASE)
_LINES_TO_JUDGE = 100


def table_rows(lines: Iterable[Line], spaces: bool = True) -> Iterator[Row]:
    """The rows that hold anything, with no space around their cells, and no empty cells at their ends.

    Cells are parted by what Excel's `sep=` line names, or by a tab, semicolon or comma that half the lines have.
    Failing that they are parted by spaces, if `spaces`. Titles, headers and comments are rows like any other.
    """
    filled = (line for line in lines if line[1].strip())
    start = list(islice(filled, _LINES_TO_JUDGE))
    if start and (named := _NAMED_DELIMITER.fullmatch(start[0][1])):
        delimiter, start = named[1], start[1:]
    else:
        texts = [text for _, text in start if not text.startswith("#")]
        common = [mark for mark in _DELIMITERS if 2 * sum(mark in text for text in texts) >= len(texts) > 0]
        delimiter = min(common, key=lambda mark: _rows_without(mark, texts), default=" " if spaces else ",")
    for number, text in chain(start, filled):
        cells = [cell.strip() for cell in _cells(text, delimiter)]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield number, cells


def _rows_without(mark: str, texts: list[str]) -> int:
    """How many lines lack a mark after the first that has it. Those before it may be titles."""
    return sum(mark not in text for text in dropwhile(lambda text: mark not in text, texts))


def _cells(text: str, delimiter: str) -> list[str]:
    if delimiter == " ":
        return text.split()
    try:
        return next(csv.reader([text.rstrip()], delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:  # A quotation mark that is text, as in a typed list of words.
        return text.split(delimiter)
