"""The tables and plots of `WebParsing`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from lateen.data.arrays import Bools, Ints
from lateen.data.treebank import Treebank
from lateen.kernels.scoring import Gold
from lateen.kernels.scoring.significance import paired_bootstrap
from lateen.workflows.reports.builder import Report
from lateen.workflows.reports.plots import DASHED, Plot
from lateen.workflows.reports.tables import csv_text
from lateen.workflows.stages import Results

if TYPE_CHECKING:
    import pandas as pd

_GENRE = re.compile(r"([^\W\d_]+)-")
_MOST_GENRES = 12
_ALL = "all genres"


class WebRun(NamedTuple):
    experiment: str
    tags: str
    system: str
    perceptrons: int = 1


def genres(treebank: Treebank) -> dict[str, Bools]:
    """The sentences of each genre, which is how their ids begin, as in `email-enronsent23_04-0001`; and all."""
    found = [_GENRE.match(sentence.comment("sent_id")) for sentence in treebank.sentences]
    names = np.array([match[1] if match else "other" for match in found])
    distinct = np.unique(names).tolist()
    apart = {name: names == name for name in distinct} if 1 < len(distinct) <= _MOST_GENRES else {}
    return apart | {_ALL: np.ones(len(names), bool)}


def _rows(gold: Gold, heads: Mapping[WebRun, Ints]) -> Iterator[dict[str, Any]]:
    words, parts = gold.by_sentence(gold.scored), genres(gold.treebank)
    baselines: dict[tuple[str, str], Ints] = {}
    for run, found in heads.items():
        right = gold.by_sentence(gold.correct(found) & gold.scored)
        gains = right - baselines.setdefault((run.experiment, run.tags), right)
        for genre, part in parts.items():
            if total := words[part].sum():
                interval = paired_bootstrap(gains[part], words[part])._asdict()
                yield {**run._asdict(), "genre": genre, "directed": 100 * right[part].sum() / total, **interval}


def web_results(gold: Gold, heads: Mapping[WebRun, Ints], scores: dict[str, Any]) -> Results:
    import pandas as pd

    table = pd.DataFrame(_rows(gold, heads))
    overall = table[table.genre == _ALL].drop(columns=["genre", "perceptrons"])
    about = "Directed accuracy without punctuation, and the gain over each baseline with its 95% bootstrap interval."
    report = Report("Lateen: parsing the web")
    report.text(about)
    report.table(overall.to_dict("records"))
    for experiment, plot in ("representations", _plot_representations), ("stack", _plot_stacks):
        part = table[table.experiment == experiment]
        report.heading(experiment.capitalize())
        plot(report, part)
        by_genre = part.pivot_table("directed", ["tags", "system"], "genre", sort=False)
        report.table(by_genre.reset_index().to_dict("records"))
    summary = f"{about}\n{overall.to_string(index=False, float_format='%.2f')}"
    return Results(summary, scores | {"systems": overall.to_dict("records")}, report, {"results.csv": csv_text(table)})


def _plot_representations(report: Report, table: pd.DataFrame) -> None:
    plots = []
    for tags, part in table[table.system != "baseline"].groupby("tags"):
        systems = part.groupby("system", sort=False)
        plots.append(plot := Plot("", "gain (points)", f"{tags} tags"))
        plot.bars(
            list(part.genre.unique()), {str(name): (own.gain, own.gain_low, own.gain_high) for name, own in systems}
        )
        plot.level(0)
    report.plot("Gain over the baseline in each genre, with 95% intervals.", *plots)


def _plot_stacks(report: Report, table: pd.DataFrame) -> None:
    ticks = {size: str(size) for size in table.perceptrons}
    plot = Plot("perceptrons in the first layer", "gain (points)", ticks=ticks, log="x")
    for genre in table.genre.unique():
        part = table[table.genre == genre]
        is_averaged = part.system == "one averaged perceptron"
        plot.line(part.perceptrons[~is_averaged], part.gain[~is_averaged], genre, width=3 if genre == _ALL else 1.2)
        plot.level(part.gain[is_averaged].item(), colour=plot.colour_of(genre), dash=DASHED)
    report.plot(
        "Gain of a stack over one plain perceptron. Dashed lines are the gains of one averaged perceptron.", plot
    )
