"""Tables of results, as CSV and as lines for a terminal."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from lateen.workflows.reports.builder import printable

if TYPE_CHECKING:
    import pandas as pd


def csv_text(table: pd.DataFrame) -> str:
    """CSV in which text stays text: what a spreadsheet would take for a formula gets a leading apostrophe."""
    return table.map(_as_text).rename(columns=_as_text).to_csv(index=False, lineterminator="\n", float_format="%.6g")


def _as_text(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r")) else value


def text_cells(text: str) -> int:
    """How many cells of a terminal a text takes."""
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else unicodedata.category(c) != "Mn" for c in text)


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """Rows as lines for a terminal, in columns."""
    texts = [list(map(printable, row)) for row in rows]
    widths = [max(map(text_cells, column)) for column in zip(*texts, strict=True)]
    return [
        "  ".join(text + " " * (width - text_cells(text)) for text, width in zip(row, widths, strict=True)).rstrip()
        for row in texts
    ]


def as_lines(rows: Sequence[dict[str, str]]) -> str:
    """`aligned` rows under their columns' names."""
    return "\n".join(aligned([list(rows[0]), *(list(row.values()) for row in rows)]))
