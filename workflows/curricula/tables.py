"""What the experiments' reports share: means with standard errors, and the table of departures."""

import json
from collections.abc import Sequence
from typing import Any

import pandas as pd

from lateen.workflows.reports.builder import Report


def means(runs: pd.DataFrame, columns: Sequence[str], with_errors: Sequence[str]) -> pd.DataFrame:
    """A row for each curriculum, in their order. The standard error of `name` is `name_se`."""
    groups = runs.groupby("curriculum", sort=False)
    table = {}
    for name in columns:
        table[name] = groups[name].mean()
        if name in with_errors:
            table[f"{name}_se"] = groups[name].sem()
    return pd.DataFrame(table)


def plus_minus(row: "pd.Series[float]", name: str, layout: str = ".1f") -> str:
    error = row[f"{name}_se"]
    return f"{row[name]:{layout}}" + (f" ± {error:{layout.lstrip('+')}}" if pd.notna(error) else "")


def as_json(table: pd.DataFrame) -> dict[str, Any]:
    """By row and column, with null for what is missing."""
    return json.loads(table.to_json(orient="index"))


def describe_departures(report: Report, rows: Sequence[Any]) -> None:
    report.heading("Distance from incremental construction")
    report.text(
        "Each measure is 0 where its condition holds, and at most 1: each stage is the distribution of a grammar "
        "(misfit); no rule is dropped (lost rules); rules keep their ratios (ratio drift), or at least never rise "
        "once they are there (rising), or at least rise and then fall (wrong way)."
    )
    report.table(rows, digits=3)
