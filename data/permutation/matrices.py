"""Matrices as text, as in LOLIB."""

import math
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import numpy as np

from lateen.data.arrays import Floats
from lateen.data.errors import InputError, counted, excerpt
from lateen.data.lines import Line
from lateen.data.permutation.costs import MAX_ITEMS


def numbers_in(path: Path, line: Line) -> list[float]:
    numbers = []
    for word in line[1].split():
        try:
            numbers.append(float(word))
        except ValueError:
            raise InputError.at(path, line[0], f"{excerpt(word)} is not a number; separate numbers by spaces") from None
        if not math.isfinite(numbers[-1]):
            raise InputError.at(path, line[0], f"{'NaN' if math.isnan(numbers[-1]) else word} is not a finite number")
    return numbers


def stated_size(path: Path, line: Line) -> int:
    if not line[1].isdecimal() or not 1 <= float(line[1]) <= MAX_ITEMS:
        raise InputError.at(path, line[0], f"the size is {excerpt(line[1])}; it must be from 1 to {MAX_ITEMS:,} items")
    return int(line[1])


def read_matrix(path: Path, first: Line, rest: Iterable[Line]) -> Floats:
    """A row a line; or a line with the size, and then rows that may wrap."""
    size = len(numbers_in(path, first))
    has_size_line = size == 1
    size = stated_size(path, first if has_size_line else (first[0], str(size)))
    numbers: list[float] = []
    line = first
    for line in rest if has_size_line else chain([first], rest):
        numbers += (row := numbers_in(path, line))
        if not has_size_line and len(row) != size:
            cause = f"the matrix is not square: this row has {counted(len(row), 'number')}, and the first has {size:,}"
            raise InputError.at(path, line[0], cause)
        if len(numbers) > size**2:
            break
    if len(numbers) != size**2:
        found = "more" if len(numbers) > size**2 else f"{len(numbers):,}"
        cause = f"the matrix is not square: {size:,} items need {size**2:,} numbers, and there are {found}"
        raise InputError.at(path, line[0], cause)
    return np.array(numbers).reshape(size, size)
