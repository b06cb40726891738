"""The results of `Curricula`."""

from typing import Any

import pandas as pd

from lateen.workflows.curricula.tables import aligned, as_json, means, plus_minus
from lateen.workflows.reports.builder import Report
from lateen.workflows.reports.tables import csv_text
from lateen.workflows.stages import Results

_AXES = {"accuracy": "directed accuracy (%)", "cross_entropy": "held-out bits per word"}


def comparison_results(rows: list[dict[str, Any]], plain: str, settings: dict[str, str], baselines: dict) -> Results:
    """From a row for each stage of each run. Without gold trees the rows have no accuracy."""
    stages = pd.DataFrame(rows)
    measures = [name for name in _AXES if name in stages and stages[name].notna().all()]
    ends = stages.groupby(["curriculum", "seed"], sort=False).tail(1).copy()
    for name in measures:
        ends[f"{name}_gain"] = ends[name] - ends.seed.map(ends[ends.curriculum == plain].set_index("seed")[name])
    columns = [column for name in measures for column in (name, f"{name}_gain")]
    table = means(ends, columns, columns)
    shown = [{"curriculum": name, **_cells(row, name == plain)} for name, row in table.iterrows()]
    seeds = stages.seed.nunique()
    heading = "{task}: {model} from the {start} start; {supervision}; prior {prior}; ".format(**settings)
    heading += f"means over {seeds} seeds, with standard errors" if seeds > 1 else "one seed"

    adjacent = "Baselines: next word is head {next_word:.1f}, previous word {previous_word:.1f}"
    notes = [adjacent.format(**baselines)] if "accuracy" in measures else []

    report = Report(f"Lateen: {settings['task']}")
    report.text(f"{heading}. Differences from plain EM are paired by seed.")
    report.table(shown)
    for note in notes:
        report.text(note)
    with report.figure("The end of each curriculum. Each dot is a seed, and the bar is their mean.", 8, 2.4) as figure:
        for axes, name in zip(figure.subplots(1, len(measures), sharey=True, squeeze=False)[0], measures, strict=True):
            for number, (curriculum, runs) in enumerate(ends.groupby("curriculum", sort=False)):
                axes.plot(runs[name], [curriculum] * len(runs), "o", color=_colour(number), alpha=0.6)
                axes.plot([runs[name].mean()], [curriculum], "|", color=_colour(number), markersize=16, mew=2)
            axes.set(xlabel=_AXES[name], ylim=(len(table) - 0.5, -0.5))
    report.heading("Stage by stage")
    for name in measures:
        with report.figure(f"The {_AXES[name]} after each stage, with the standard error over seeds.") as figure:
            _draw_stages(figure.subplots(), stages, name, plain)
    scores = {**settings, "seeds": seeds, "curricula": as_json(table), "baselines": baselines}
    return Results("\n".join([heading, aligned(shown), *notes]), scores, report, {"results.csv": csv_text(stages)})


def _cells(row: "pd.Series[float]", is_plain: bool) -> dict[str, str]:
    cells = {}
    for name, title, digits in ("accuracy", "accuracy", 1), ("cross_entropy", "held-out bits per word", 3):
        if name in row:
            cells[title] = plus_minus(row, name, f".{digits}f")
            gain = "" if is_plain else plus_minus(row, f"{name}_gain", f"+.{digits}f")
            cells[f"{'points' if name == 'accuracy' else 'bits'} over plain EM"] = gain
    return cells


def _colour(number: int) -> str:
    return f"C{number - 1}" if number else "black"


def _draw_stages(axes: Any, stages: pd.DataFrame, measure: str, plain: str) -> None:
    for number, (name, runs) in enumerate(stages.groupby("curriculum", sort=False)):
        curve = runs.groupby("length")[measure].agg(["mean", "sem"])
        if name == plain:
            axes.axhline(curve["mean"].item(), color=_colour(number), linestyle=":", label=name)
            continue
        axes.plot(curve["mean"], "-" if number % 2 else "--", color=_colour(number), label=name)
        low, high = curve["mean"] - curve["sem"], curve["mean"] + curve["sem"]
        axes.fill_between(curve.index, low, high, color=_colour(number), alpha=0.12, linewidth=0)
    axes.set(xlabel="stage, as a sentence length", ylabel=_AXES[measure])
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
