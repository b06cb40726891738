"""The table and the report of a comparison."""

from typing import Any

import pandas as pd

from lateen.kernels.scoring.significance import Difference
from lateen.workflows.grammar.compare_latex import SIGNIFICANT, latex_table
from lateen.workflows.reports.builder import Report, Score
from lateen.workflows.reports.plots import Plot, colour_number
from lateen.workflows.reports.tables import csv_text
from lateen.workflows.stages import Results

_MEAN, _CORPORA_NAMED = "(mean)", 4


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
    corpora, summaries, latex = list(table["corpus"].unique()), [], []
    report = Report(
        "Lateen: Compare", ", ".join(corpora) if len(corpora) <= _CORPORA_NAMED else f"{len(corpora)} corpora"
    )
    if seen := dict.fromkeys(run["corpus"] for run in runs if run.get("tested_on_training_text")):
        report.text(f"With no test text of their own, these are scored on their training text: {', '.join(seen)}.")
    colours = {system: colour_number(number) for number, system in enumerate(table["system"].unique())}
    name = "Directed accuracy" if score == "directed" else f"Accuracy by {score}"
    # A hand-written prior or known heads make a different contest, so each has a table of its own.
    for (prior, supervision), rows in table.groupby(["prior", "supervision"], sort=False):
        title = f"{name}; {supervision}; prior {prior}"
        means = rows.pivot_table("mean", "system", "corpus", sort=False, dropna=False)
        report.heading(title)
        if len(means.columns) > 1:
            means[_MEAN] = means.mean(axis=1, skipna=False)
        _table_of_means(report, rows, means)
        _plot(report, rows, name, colours)
        latex.append(latex_table(rows, title))
        with report.folded("Seeds and CPU time"):
            report.table(
                rows.drop(columns=["prior", "supervision", "against", *Difference._fields]).to_dict("records"), 1
            )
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


def _table_of_means(report: Report, rows: pd.DataFrame, means: pd.DataFrame) -> None:
    shown = means.round(1)
    is_best = shown == shown.max()
    notes = {
        (row["system"], row["corpus"]): f" ± {row['spread']:.1f}" * pd.notna(row["spread"])
        + " †" * (row["p_value"] < SIGNIFICANT)
        for row in rows.to_dict("records")
    }

    def cell(system: str, corpus: str) -> Score | None:
        mean = shown[corpus][system]
        return (
            Score(f"{mean:.1f}{notes.get((system, corpus), '')}", is_best[corpus][system]) if pd.notna(mean) else None
        )

    key = "Mean ± standard deviation over seeds. The highest of each column is in bold, and so are ties."
    for first in rows["against"].dropna()[:1]:
        key += f" † differs from {first} by a paired bootstrap, with p < {SIGNIFICANT}."
    report.text(key)
    report.table([{"": system} | {corpus: cell(system, corpus) for corpus in shown.columns} for system in shown.index])


def _plot(report: Report, rows: pd.DataFrame, score: str, colours: dict[str, str]) -> None:
    plot, corpora, series = Plot("", f"{score.lower()} (%)"), list(rows["corpus"].unique()), {}
    for system, own in rows.groupby("system", sort=False):
        series[str(system)] = list(own.set_index("corpus").reindex(corpora)[["mean", "worst", "best"]].to_numpy().T)
    plot.bars(corpora, series, colours)
    report.plot("Mean over seeds. Lines run from the worst seed to the best.", plot)
