"""Matrices as text: LOLIB's files, and tables as people type them or spreadsheets save them."""

import math
import re
from collections.abc import Iterable
from itertools import chain, islice
from pathlib import Path

import numpy as np

from lateen.data.arrays import Floats
from lateen.data.errors import InputError, counted, excerpt
from lateen.data.permutation.costs import MAX_ITEMS
from lateen.data.text_files.lines import Line
from lateen.data.text_files.tables import Row, table_rows

_NO_VALUE = re.compile(r"[-–—x*∞]?|[-+]?inf(inity)?|nan?|#?n/a", re.IGNORECASE)
"""What people put on the diagonal."""
_NUMBERS = re.compile(r"[-+]?[\d.][-+\d.,eE ]*")
_DECIMAL_COMMA = re.compile(r"[-+]?\d+,\d+([eE][-+]?\d+)?")
_MAY_BE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


def stated_size(path: Path, line: Line, limit: int = MAX_ITEMS) -> int:
    if not line[1].isdecimal() or not 1 <= float(line[1]) <= limit:
        raise InputError.at(path, line[0], f"the size is {excerpt(line[1])}; it must be from 1 to {limit:,} items")
    return int(line[1])


def read_matrix(path: Path, lines: Iterable[Line]) -> Floats:
    """Under any titles, a row a line, perhaps with names; or a line with the size, and then rows that may wrap."""
    rows = ((number, list(chain.from_iterable(map(_parted, cells)))) for number, cells in table_rows(lines))
    titles: list[Row] = []
    for first in rows:
        if not _is_title(first[1]):
            break
        titles.append(first)
    else:
        raise InputError.at(path, titles[0][0] if titles else 1, "the file holds no matrix")
    if len(first[1]) == 1:
        size = stated_size(path, (first[0], first[1][0]))
        return _numbers(path, _cells(path, list(islice(rows, size**2 + 1)) or [(first[0], [])], size))
    table = _without_names(path, titles, [first, *islice(rows, MAX_ITEMS + 2)])
    size = max(len(table), sum(map(bool, table[0][1])))
    return _numbers(path, _cells(path, table, stated_size(path, (first[0], str(size))), wrapped=False))


def _parted(cell: str) -> list[str]:
    """Typed rows may have spaces between some numbers and tabs between others."""
    return cell.split() if " " in cell and _NUMBERS.fullmatch(cell) else [cell]


def _is_name(cell: str) -> bool:
    return not (_NUMBERS.fullmatch(cell) or _NO_VALUE.fullmatch(cell))


def _is_title(cells: list[str]) -> bool:
    return not any(map(_NUMBERS.fullmatch, cells)) or 2 * sum(map(_is_name, cells)) >= len(cells)


def _without_names(path: Path, titles: list[Row], rows: list[Row]) -> list[Row]:
    """Less any empty columns at the left, and any row and column that name the items."""
    while not any(cells[0] for _, cells in rows):
        rows = [(number, cells[1:]) for number, cells in rows]
    top, left = rows[0][1], [cells[0] for _, cells in rows]
    if not any(map(_NUMBERS.fullmatch, left)) and any(map(_is_name, left[1:])):
        heading = titles[-1][1][-len(left) :] if titles else []
        if heading != left and sorted(heading) == sorted(left):
            raise InputError.at(path, titles[-1][0], "the columns are not in the order of the rows")
        return [(number, cells[1:]) for number, cells in rows]
    numbering = [[str(item + base) for item in range(len(rows))] for base in (0, 1)]
    if titles and left in numbering and len(top) == len(rows) + 1:  # As R and pandas write them.
        return [(number, cells[1:]) for number, cells in rows]
    if not _NUMBERS.fullmatch(top[0]) and top[1:] == left[1:]:
        if _is_name(top[0]) or any(map(_NUMBERS.fullmatch, rows[1][1][1:2])):
            return [(number, cells[1:]) for number, cells in rows[1:]]
        if len(top) > 2 and top[1].isdecimal() and top[1:] == [str(int(top[1]) + item) for item in range(len(top) - 1)]:
            cause = "the first row and column could be values or the items' numbers; put 0 on the diagonal"
            raise InputError.at(path, rows[0][0], cause)
    return rows


def _cells(path: Path, rows: list[Row], size: int, wrapped: bool = True) -> list[Line]:
    """Every cell with its line, row by row. One on the diagonal may be empty."""
    cells: list[Line] = []
    for place, (number, row) in enumerate(rows):
        filled = list(filter(None, row))
        if len(filled) == size - 1 and len(cells) == place * size and not any(row[place : place + 1]):
            filled.insert(place, "")
        if not wrapped and len(filled) != size:
            cause = f"this row has {counted(len(filled), 'number')}, and there are {counted(len(rows), 'row')}"
            raise InputError.at(path, number, f"the matrix is not square: {cause}")
        cells += [(number, cell) for cell in filled]
    if len(cells) != size**2:
        found = "more" if len(cells) > size**2 else f"{len(cells):,}"
        cause = f"the matrix is not square: {size:,} items need {size**2:,} numbers, and there are {found}"
        raise InputError.at(path, rows[-1][0], cause)
    return cells


def _numbers(path: Path, cells: list[Line]) -> Floats:
    size = math.isqrt(len(cells))
    cells[:: size + 1] = [(number, cell if _is_name(cell) else "0") for number, cell in cells[:: size + 1]]
    with_commas = [cell for _, cell in cells if "," in cell]
    are_decimal = not all(map(_MAY_BE_THOUSANDS.fullmatch, with_commas)) and not any("." in cell for _, cell in cells)
    values = [
        number_at(path, line, cell.replace(",", ".") if are_decimal and _DECIMAL_COMMA.fullmatch(cell) else cell)
        for line, cell in cells
    ]
    for place in np.flatnonzero(~np.isfinite(values))[:1]:
        raise InputError.at(path, cells[place][0], f"{excerpt(cells[place][1])} is not a finite number")
    return np.array(values).reshape(size, size)


def number_at(path: Path, line: int, text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise InputError.at(path, line, f"{excerpt(text)} is not a number such as 1200.5") from None
