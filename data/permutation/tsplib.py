"""TSPLIB's files and its rules for rounding distances (Reinelt 1995)."""

from array import array
from collections.abc import Callable, Iterable
from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np

from lateen.data.arrays import Floats
from lateen.data.errors import InputError, counted, excerpt
from lateen.data.permutation.costs import MAX_CITIES
from lateen.data.permutation.matrices import number_at, stated_size
from lateen.data.text_files.lines import Line


def _gaps(axis: Floats) -> Floats:
    return np.abs(axis[:, None] - axis)


def _squares(points: Floats) -> Any:
    return sum(_gaps(axis) ** 2 for axis in points.T)


def _geographic(points: Floats) -> Floats:
    """Coordinates are degrees.minutes. The short π and the Earth's radius are TSPLIB's."""
    degrees = np.trunc(points)
    latitude, longitude = (3.141592 * (degrees + 5 * (points - degrees) / 3) / 180).T
    across = np.cos(_gaps(longitude))
    cosine = ((1 + across) * np.cos(_gaps(latitude)) - (1 - across) * np.cos(latitude[:, None] + latitude)) / 2
    return np.floor(6378.388 * np.arccos(cosine.clip(-1, 1)) + 1)


_DISTANCES: dict[str, Callable[[Floats], Floats]] = {
    "ATT": lambda points: np.ceil(np.sqrt(_squares(points) / 10)),
    "CEIL_2D": lambda points: np.ceil(np.sqrt(_squares(points))),
    "GEO": _geographic,
    **dict.fromkeys(["EUC_2D", "EUC_3D"], lambda points: np.floor(np.sqrt(_squares(points)) + 0.5)),
    **dict.fromkeys(["MAN_2D", "MAN_3D"], lambda points: np.floor(sum(map(_gaps, points.T)) + 0.5)),
    **dict.fromkeys(["MAX_2D", "MAX_3D"], lambda points: np.floor(reduce(np.maximum, map(_gaps, points.T)) + 0.5)),
}
# Which cells are listed, row by row. The columns of one triangle are the rows of the other.
_LAYOUTS: dict[str, Any] = {
    **dict.fromkeys(["UPPER_ROW", "LOWER_COL"], np.less),
    **dict.fromkeys(["LOWER_ROW", "UPPER_COL"], np.greater),
    **dict.fromkeys(["UPPER_DIAG_ROW", "LOWER_DIAG_COL"], np.less_equal),
    **dict.fromkeys(["LOWER_DIAG_ROW", "UPPER_DIAG_COL"], np.greater_equal),
    "FULL_MATRIX": lambda row, column: row + column >= 0,
}
_CHOICES = {
    "TYPE": ["TSP", "ATSP"],
    "EDGE_WEIGHT_TYPE": ["EXPLICIT", *_DISTANCES],
    "EDGE_WEIGHT_FORMAT": ["FUNCTION", *_LAYOUTS],
}
_SECTIONS = ("NODE_COORD_SECTION", "EDGE_WEIGHT_SECTION", "DISPLAY_DATA_SECTION")


def read_tsplib(path: Path, lines: Iterable[Line]) -> Floats:
    """The distance from each city to each other, with the file's city 1 as 0."""
    header, sections, last = _parse(path, lines)

    def needed(name: str) -> str:
        if name not in header:
            raise InputError.at(path, last, f"the TSPLIB file has no {name}")
        return header[name]

    def section(name: str, count: int) -> Floats:
        needed(name)
        if len(sections[name]) != count:
            cause = f"{name} has {counted(len(sections[name]), 'number')}, and {size:,} cities need {count:,}"
            raise InputError.at(path, last, cause)
        return np.array(sections[name])

    size, kind = int(needed("DIMENSION")), needed("EDGE_WEIGHT_TYPE")
    if kind != "EXPLICIT":
        rows = section("NODE_COORD_SECTION", size * (4 if kind.endswith("3D") else 3)).reshape(size, -1)
        if not np.array_equal(np.sort(rows[:, 0]), np.arange(1, size + 1)):
            raise InputError.at(path, last, f"the cities of NODE_COORD_SECTION are not numbered from 1 to {size:,}")
        points = rows[np.argsort(rows[:, 0]), 1:]
        if kind != "GEO" and _are_crowded(points):
            cause = f"{kind} rounds distances to whole numbers, and many cities are under 0.5 apart"
            raise InputError.at(path, last, f"{cause}; scale the coordinates up, such as by 10,000")
        return _DISTANCES[kind](points)
    if needed("EDGE_WEIGHT_FORMAT") not in _LAYOUTS:
        raise InputError.at(path, last, "EXPLICIT weights need an EDGE_WEIGHT_FORMAT such as FULL_MATRIX")
    listed = _LAYOUTS[header["EDGE_WEIGHT_FORMAT"]](*np.indices((size, size), sparse=True))
    matrix = np.zeros((size, size))
    matrix[listed] = section("EDGE_WEIGHT_SECTION", int(listed.sum()))
    return np.where(listed, matrix, matrix.T)


def _are_crowded(points: Floats) -> bool:
    """Whether rounding would lose the way to the nearest other place, for over a tenth of the cities."""
    squares = _squares(points)
    return bool(((squares > 0) & (squares < 0.5**2)).any(1).mean() > 0.1)


def _parse(path: Path, lines: Iterable[Line]) -> tuple[dict[str, str], dict[str, "array[float]"], int]:
    """The header, the sections' numbers, and the last line's number."""
    header: dict[str, str] = {}
    sections: dict[str, array[float]] = {}
    name, number = "", 1
    for number, text in lines:
        key, colon, value = (part.strip() for part in text.partition(":"))
        if key.upper() == "EOF":
            break
        if not colon and not key.upper().endswith("_SECTION"):
            if name not in sections:
                raise InputError.at(path, number, f"{excerpt(text)} is neither KEY: value nor part of a section")
            sections[name].extend([number_at(path, number, word) for word in text.split()])
            continue
        name = key.upper()
        header[name] = value.upper().partition(" ")[0]
        if name == "DIMENSION":
            stated_size(path, (number, header[name]), MAX_CITIES)
        elif name in _SECTIONS:
            sections[name] = array("d")
        elif name.endswith("_SECTION"):
            raise InputError.at(path, number, f"{excerpt(name)} is not supported")
        elif name in _CHOICES and header[name] not in _CHOICES[name]:
            raise InputError.at(path, number, f"{name} is {excerpt(value)}, not one of {', '.join(_CHOICES[name])}")
    return header, sections, number
