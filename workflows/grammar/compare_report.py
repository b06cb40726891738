"""The table and the report of a comparison."""

from typing import Any

import pandas as pd

from lateen.workflows.reports.builder import Report
from lateen.workflows.reports.plots import Plot
from lateen.workflows.reports.tables import csv_text
from lateen.workflows.stages import Results


def summarise(runs: pd.DataFrame) -> pd.DataFrame:
    """A row for each corpus and system. The spread is the standard deviation over seeds."""
    groups = runs.astype({"accuracy": float}).groupby(["corpus", "prior", "supervision", "system"], sort=False)
    figures = {"runs": "size", "mean": "mean", "spread": "std", "worst": "min", "best": "max"}
    columns = {name: ("accuracy", how) for name, how in figures.items()}
    return groups.agg(**columns, cpu_seconds=("cpu_seconds", "mean")).reset_index()


def compare_results(runs: list[dict[str, Any]]) -> Results:
    table = summarise(pd.DataFrame(runs))
    report, summaries = Report("Lateen: Compare"), []
    # A hand-written prior or known heads make a different contest, so each has a table of its own.
    for (prior, supervision), rows in table.groupby(["prior", "supervision"], sort=False):
        title = f"Directed accuracy; {supervision}; prior {prior}"
        means = rows.pivot_table("mean", "system", "corpus", sort=False, dropna=False)
        report.heading(title)
        _plot(report, rows, means)
        report.table(rows.drop(columns=["prior", "supervision"]).to_dict("records"), digits=1)
        if len(means.columns) > 1:
            means["(mean)"] = means.mean(axis=1)
        summaries.append(f"{title}\n{means.rename_axis(index=None, columns=None).to_string(float_format='%.1f')}")
    return Results("\n".join(summaries), {"task": "Compare", "runs": runs}, report, {"results.csv": csv_text(table)})


def _plot(report: Report, rows: pd.DataFrame, means: pd.DataFrame) -> None:
    plot, systems = Plot("", "directed accuracy (%)"), rows.groupby("system", sort=False)
    plot.bars(list(means.columns), {str(name): (own["mean"], own["worst"], own["best"]) for name, own in systems})
    report.plot("Mean over seeds. Lines run from the worst seed to the best.", plot)
