"""The table and the report of a comparison."""

from typing import Any

import pandas as pd

from lateen.kernels.significance import Difference
from lateen.workflows.grammar.compare_latex import latex_table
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


def compare_results(
    runs: list[dict[str, Any]], parses: dict[str, bytes], differences: list[dict[str, Any]], score: str
) -> Results:
    tests = pd.DataFrame(differences, columns=["corpus", "system", "against", *Difference._fields])
    table = summarise(pd.DataFrame(runs)).merge(tests.astype(dict.fromkeys(Difference._fields, float)), "left")
    report, summaries, latex = Report("Lateen: Compare"), [], []
    name = "Directed accuracy" if score == "directed" else f"Accuracy by {score}"
    # A hand-written prior or known heads make a different contest, so each has a table of its own.
    for (prior, supervision), rows in table.groupby(["prior", "supervision"], sort=False):
        title = f"{name}; {supervision}; prior {prior}"
        means = rows.pivot_table("mean", "system", "corpus", sort=False, dropna=False)
        report.heading(title)
        _plot(report, rows, means, name)
        latex.append(latex_table(rows, title))
        report.table(rows.drop(columns=["prior", "supervision", "against", *Difference._fields]).to_dict("records"), 1)
        if len(means.columns) > 1:
            means["(mean)"] = means.mean(axis=1)
        summaries.append(f"{title}\n{means.rename_axis(index=None, columns=None).to_string(float_format='%.1f')}")
    if differences:
        report.heading("Differences")
        report.text(
            "Gains in points, with 95% intervals, by a paired bootstrap over sentences of the means over seeds."
        )
        report.table(differences, digits=3)
    files = {"results.csv": csv_text(table), "results.tex": "\n".join(latex), **parses}
    scores = {"task": "Compare", "score": score, "runs": runs, "differences": differences}
    return Results("\n".join(summaries), scores, report, files)


def _plot(report: Report, rows: pd.DataFrame, means: pd.DataFrame, score: str) -> None:
    plot, systems = Plot("", f"{score.lower()} (%)"), rows.groupby("system", sort=False)
    plot.bars(list(means.columns), {str(name): (own["mean"], own["worst"], own["best"]) for name, own in systems})
    report.plot("Mean over seeds. Lines run from the worst seed to the best.", plot)
