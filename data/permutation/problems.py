"""Reading a permutation problem from any of its files."""

import re
from itertools import chain, islice
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from lateen.data import records
from lateen.data.errors import InputError
from lateen.data.permutation.costs import Costs
from lateen.data.permutation.matrices import read_matrix
from lateen.data.permutation.tsplib import read_tsplib
from lateen.data.text_files.lines import read_lines

OBJECTIVES = {"gains": Costs.of_gains, "costs": Costs.of_pairs, "tour": Costs.of_tour}
"""What a matrix can mean."""

_TSPLIB_HEADER = re.compile(r"(TYPE|DIMENSION|EDGE_WEIGHT_TYPE)\s*:", re.IGNORECASE)
_HEADER_LINES = 50


def read_problem(file: str | PathLike[str], objective: str = "auto", encoding: str = "utf-8") -> tuple[Costs, str]:
    """A file's costs, and its objective. By default a TSPLIB file is a `tour`, and any other matrix holds `gains`."""
    path = Path(file)
    if path.suffix == ".npz":
        if objective != "auto":
            raise InputError(f"{path}: saved costs have their own objective; leave out --objective")
        return records.load(path, Costs), "costs"
    matrix, usual = (_read_npy(path), "gains") if path.suffix == ".npy" else _read_text(path, encoding)
    objective = usual if objective == "auto" else objective
    try:
        costs = OBJECTIVES[objective](matrix)
        costs.check_orders_differ("if it holds distances, give --objective tour")
        return costs, objective
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _read_npy(path: Path) -> ArrayLike:
    try:
        return np.load(path, mmap_mode="r", allow_pickle=False)
    except (ValueError, EOFError):
        raise InputError(f"{path}: damaged, or not an array of numbers") from None


def _read_text(path: Path, encoding: str) -> tuple[ArrayLike, str]:
    lines = (line for line in read_lines(path, encoding) if line[1].strip())
    if not (start := list(islice(lines, _HEADER_LINES))):
        raise InputError.at(path, 1, "the file is empty")
    if any(_TSPLIB_HEADER.match(text.strip()) for _, text in start):
        return read_tsplib(path, chain(start, lines)), "tour"
    return read_matrix(path, chain(start, lines)), "gains"
