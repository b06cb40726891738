"""The results of `SyntheticCurricula`."""

from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from lateen.data.arrays import Floats, Ints
from lateen.workflows.curricula.tables import as_json, describe_departures, means, plus_minus
from lateen.workflows.reports.builder import Report
from lateen.workflows.reports.plots import BLACK, COLOURS, DASHED, DOTTED, Plot
from lateen.workflows.reports.tables import as_lines, csv_text
from lateen.workflows.stages import Results

_COLOURS = dict(zip(("Ideal", "Length-based", "Sub-Ideal", "Random"), COLOURS, strict=False))
_CURVES = {
    "The learned grammar on the held-out fold.": {
        "accuracy": "directed accuracy (%)",
        "cross_entropy": "bits per word",
    },
    "The distances to the target from each stage's own grammar, the relative frequencies in the trees let in.": {
        "stage_d1": "L1 distance of rule probabilities",
        "stage_tv": "total variation of trees",
    },
    "The distances to the target from the learned grammar.": {
        "learned_d1": "L1 distance of rule probabilities",
        "learned_tv": "total variation of trees",
    },
}


class Outcome(NamedTuple):
    """One curriculum on one fold."""

    curriculum: str
    fold: int
    draw: int
    entries: Ints
    ideal: Ints
    stages: dict[str, Floats]
    departure: dict[str, float]

    def table(self) -> pd.DataFrame:
        run = {"curriculum": self.curriculum, "fold": self.fold, "draw": self.draw}
        return pd.DataFrame(run | {"stage": np.arange(self.entries.max() + 1) + 1} | self.stages)

    def end(self) -> dict[str, Any]:
        ranked = self.entries.any() and self.ideal.any()
        return {
            "curriculum": self.curriculum,
            "fold": self.fold,
            "stages": self.entries.max() + 1,
            **{name: column[-1] for name, column in self.stages.items() if name != "sentences"},
            "kendall": stats.kendalltau(self.entries, self.ideal).statistic if ranked else np.nan,
            "spearman": stats.spearmanr(self.entries, self.ideal).statistic if ranked else np.nan,
            **self.departure,
        }


def synthetic_results(outcomes: list[Outcome], baseline: str, settings: dict[str, Any]) -> Results:
    # Draws on one fold share their sentences, so they are averaged before standard errors are taken over folds.
    ends = pd.DataFrame([outcome.end() for outcome in outcomes])
    folds = ends.groupby(["curriculum", "fold"], sort=False).mean().reset_index()
    folds["gain"] = folds.accuracy - folds.fold.map(folds[folds.curriculum == baseline].set_index("fold").accuracy)
    table = means(folds, list(folds.columns[2:]), ["accuracy", "gain"])
    shown = [{"curriculum": str(name), **_cells(row, name == baseline)} for name, row in table.iterrows()]
    heading = "{task}: {sentences:,} sentences from a grammar of {rules:,} rules, read off {trees:,} trees; "
    heading = (heading + "means and standard errors over {folds} folds").format(**settings)

    report = Report(f"Lateen: {settings['task']}")
    report.text(f"{heading}. The rank correlations are with the Ideal order.")
    report.table(shown)
    plot, accuracy, error = Plot("", "directed accuracy (%)"), table.accuracy, table.accuracy_se
    plot.bars(list(table.index), {"": (accuracy, accuracy - error, accuracy + error)})
    report.plot("Accuracy at the end of each curriculum, with standard errors.", plot)
    _draw_orders(report, outcomes)
    _draw_curves(report, outcomes, baseline)
    describe_departures(report, table[list(outcomes[0].departure)].drop(baseline).reset_index().to_dict("records"))
    stages = csv_text(pd.concat([outcome.table() for outcome in outcomes]))
    scores = settings | {"curricula": as_json(table)}
    return Results(f"{heading}\n{as_lines(shown)}", scores, report, {"results.csv": stages})


def _cells(row: "pd.Series[float]", is_baseline: bool) -> dict[str, str]:
    correlations = {"Kendall's tau": row["kendall"], "Spearman's rho": row["spearman"]}
    return {
        "stages": f"{row['stages']:.0f}",
        "accuracy": plus_minus(row, "accuracy"),
        "over no curriculum": "" if is_baseline else plus_minus(row, "gain", "+.1f"),
        **{name: f"{value:.2f}" if pd.notna(value) else "" for name, value in correlations.items()},
    }


def _colour(name: str) -> str:
    return _COLOURS.get(name.removesuffix("-10"), BLACK)


def _draw_orders(report: Report, outcomes: list[Outcome]) -> None:
    report.heading("The orders")
    first = {outcome.curriculum: outcome for outcome in outcomes if outcome.fold == outcome.draw == 0}
    plots = {name: Plot("stage in Ideal", f"stage in {name}") for name in ("Length-based", "Sub-Ideal", "Random")}
    for name, plot in plots.items():
        plot.dots(first[name].ideal + 1, first[name].entries + 1, colour=_colour(name), size=3)
    report.plot("The stage at which each sentence of the first fold comes in.", *plots.values())


def _draw_curves(report: Report, outcomes: list[Outcome], baseline: str) -> None:
    """Runs have different stages, so each is followed by the share of its sentences that have come in."""
    report.heading("Stage by stage")
    shares, names = np.linspace(0, 1, 201)[1:], dict.fromkeys(outcome.curriculum for outcome in outcomes)
    for caption, panels in _CURVES.items():
        plots = {measure: Plot("sentences let in (%)", label) for measure, label in panels.items()}
        for (measure, plot), name in product(plots.items(), names):
            runs = [(run.stages, len(run.entries)) for run in outcomes if run.curriculum == name]
            before = None if name == baseline else np.nan
            curves = [np.interp(shares * size, run["sentences"], run[measure], before) for run, size in runs]
            dash = DOTTED if name == baseline else DASHED * name.endswith("-10")
            plot.line(100 * shares, np.mean(curves, 0), name, _colour(name), dash=dash)
        report.plot(f"{caption} Means over folds and draws.", *plots.values())
