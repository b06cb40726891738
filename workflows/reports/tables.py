"""Tables of results as CSV."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd


def csv_text(table: pd.DataFrame) -> str:
    """CSV in which text stays text: what a spreadsheet would take for a formula gets a leading apostrophe."""
    return table.map(_as_text).rename(columns=_as_text).to_csv(index=False, lineterminator="\n", float_format="%.6g")


def _as_text(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r")) else value
