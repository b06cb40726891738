"""The tables and plots of `WebParsing`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from lateen.data.arrays import Bools, Ints
from lateen.data.treebank import Treebank
from lateen.kernels import parser as kernels
from lateen.kernels.scoring import Gold
from lateen.workflows.reports.builder import Report
from lateen.workflows.reports.tables import csv_text
from lateen.workflows.stages import Results

if TYPE_CHECKING:
    import pandas as pd

_GENRE = re.compile(r"^#\s*sent_id\s*=\s*([^\W\d_]+)-", re.MULTILINE)
_MOST_GENRES = 12
_ALL = "all genres"


class Run(NamedTuple):
    experiment: str
    tags: str
    system: str
    perceptrons: int = 1


def genres(treebank: Treebank) -> dict[str, Bools]:
    """The sentences of each genre, which is how their ids begin, as in `email-enronsent23_04-0001`; and all."""
    found = [_GENRE.search("\n".join(sentence.lines)) for sentence in treebank.sentences]
    names = np.array([match[1] if match else "other" for match in found])
    distinct = np.unique(names).tolist()
    apart = {name: names == name for name in distinct} if 1 < len(distinct) <= _MOST_GENRES else {}
    return apart | {_ALL: np.ones(len(names), bool)}


def _rows(gold: Gold, heads: Mapping[Run, Ints]) -> Iterator[dict[str, Any]]:
    def by_sentence(tokens: Bools) -> Ints:
        return np.bincount(gold.sentences[tokens & gold.scored], minlength=len(gold.lengths))

    words, parts = by_sentence(gold.scored), genres(gold.treebank)
    baselines: dict[tuple[str, str], Ints] = {}
    for run, found in heads.items():
        right = by_sentence(gold.correct(found))
        gains = right - baselines.setdefault((run.experiment, run.tags), right)
        for genre, part in parts.items():
            if total := words[part].sum():
                low, high = kernels.interval(gains[part], words[part])
                figures = {"directed": 100 * right[part].sum() / total, "gain": 100 * gains[part].sum() / total}
                yield {**run._asdict(), "genre": genre, **figures, "gain_low": low, "gain_high": high}


def web_results(gold: Gold, heads: Mapping[Run, Ints], scores: dict[str, Any]) -> Results:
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
    with report.figure("Gain over the baseline in each genre, with 95% intervals.", height=5) as figure:
        panels = figure.subplots(2, sharey=True)
        for axes, (tags, part) in zip(panels, table[table.system != "baseline"].groupby("tags"), strict=True):
            systems, places = part.groupby("system", sort=False), np.arange(part.genre.nunique())
            width = 0.8 / len(systems)
            for number, (system, bars) in enumerate(systems):
                axes.bar(places + number * width, bars.gain, width, label=system)
                axes.vlines(places + number * width, bars.gain_low, bars.gain_high, "black", linewidth=0.6)
            axes.axhline(0, color="black", linewidth=0.6)
            axes.set_xticks(places + 0.4 - width / 2, part.genre.unique())
            axes.set(title=f"{tags} tags", ylabel="gain (points)")
        figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)


def _plot_stacks(report: Report, table: pd.DataFrame) -> None:
    caption = "Gain of a stack over one plain perceptron. Dashed lines are the gains of one averaged perceptron."
    with report.figure(caption) as figure:
        axes = figure.subplots()
        for genre, part in table.groupby("genre", sort=False):
            is_averaged = part.system == "one averaged perceptron"
            stacks, width = part[~is_averaged], 2.5 if genre == _ALL else 1
            (line,) = axes.plot(stacks.perceptrons, stacks.gain, ".-", label=genre, linewidth=width)
            axes.axhline(part.gain[is_averaged].item(), color=line.get_color(), linestyle="--", linewidth=width / 2)
        axes.set(xscale="log", xlabel="perceptrons in the first layer", ylabel="gain (points)")
        axes.set_xticks(stacks.perceptrons, map(str, stacks.perceptrons))
        axes.minorticks_off()
        figure.legend(loc="outside right upper")
