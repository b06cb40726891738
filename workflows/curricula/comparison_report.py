"""The results of `Curricula`."""

from typing import Any

import pandas as pd

from lateen.workflows.curricula.tables import as_json, means, plus_minus
from lateen.workflows.reports.builder import Report
from lateen.workflows.reports.plots import DASHED, DOTTED, GREY, Plot
from lateen.workflows.reports.tables import as_lines, csv_text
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
    shown = [{"curriculum": str(name), **_cells(row, name == plain)} for name, row in table.iterrows()]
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
    caption = "The end of each curriculum. Each grey dot is a seed, and the blue one is their mean."
    report.plot(caption, *(_ends(ends, table, name) for name in measures))
    report.heading("Stage by stage")
    caption = "After each stage, with the standard error over seeds."
    report.plot(caption, *(_stages(stages, name, plain) for name in measures))
    scores = {**settings, "seeds": seeds, "curricula": as_json(table), "baselines": baselines}
    return Results("\n".join([heading, as_lines(shown), *notes]), scores, report, {"results.csv": csv_text(stages)})


def _cells(row: "pd.Series[float]", is_plain: bool) -> dict[str, str]:
    cells = {}
    for name, title, digits in ("accuracy", "accuracy", 1), ("cross_entropy", "held-out bits per word", 3):
        if name in row:
            cells[title] = plus_minus(row, name, f".{digits}f")
            gain = "" if is_plain else plus_minus(row, f"{name}_gain", f"+.{digits}f")
            cells[f"{'points' if name == 'accuracy' else 'bits'} over plain EM"] = gain
    return cells


def _ends(ends: pd.DataFrame, table: pd.DataFrame, measure: str) -> Plot:
    plot = Plot("", _AXES[measure], ticks=dict(enumerate(table.index)))
    plot.dots(range(len(table)), table[measure], size=11)
    plot.dots(table.index.get_indexer(pd.Index(ends.curriculum)), ends[measure], colour=GREY)
    return plot


def _stages(stages: pd.DataFrame, measure: str, plain: str) -> Plot:
    plot = Plot("stage, as a sentence length", _AXES[measure])
    for name in stages.curriculum.unique():
        curve = stages[stages.curriculum == name].groupby("length")[measure].agg(["mean", "sem"])
        if name == plain:
            plot.level(curve["mean"].item(), name, dash=DOTTED)
        else:
            plot.line(curve.index, curve["mean"], name, dash=DASHED * name.endswith("continuous"))
            plot.band(curve.index, curve["mean"] - curve["sem"], curve["mean"] + curve["sem"], name)
    return plot
