"""A report's section on where a parser is right and wrong."""

from typing import Any

import numpy as np

from lateen.data.arrays import Ints
from lateen.kernels import breakdown
from lateen.kernels.scoring import Gold
from lateen.workflows.reports.builder import Report


def describe_accuracy(report: Report, gold: Gold, heads: Ints, tags: str = "auto") -> None:
    """`tags` names the column to group words by."""
    sentences, arcs = breakdown.by_sentence_length(gold, heads), breakdown.by_arc_length(gold, heads)
    report.heading("Accuracy")
    caption = "Directed accuracy on the whole test text, in percent. Under each length is its number of gold arcs."
    with report.figure(caption, 11, 3, left=0.04, right=0.89, bottom=0.15, wspace=0.05) as figure:
        left, right = figure.subplots(1, 2, sharey=True)
        _bars(left, sentences, ["accuracy"], "words")
        _bars(right, arcs, ["recall", "precision"], "gold_arcs")
        left.set(title="By sentence length", ylim=(0, 108))
        right.set(title="By arc length")
        right.legend(loc="upper left", bbox_to_anchor=(1, 1))
    report.text("By the child's tag:")
    rows = breakdown.by_tag(gold, heads, tags)
    report.table([{name.replace("_", " "): value for name, value in row.items()} for row in rows], 1, ["accuracy"])


def _bars(axes: Any, rows: list[dict[str, Any]], names: list[str], size: str) -> None:
    width, places = 0.8 / len(names), np.arange(len(rows))
    for number, name in enumerate(names):
        bars = axes.bar(places - 0.4 + (number + 0.5) * width, [row[name] or 0 for row in rows], width, label=name)
        axes.bar_label(bars, ["" if row[name] is None else f"{row[name]:.0f}" for row in rows], fontsize=8)
    axes.set_xticks(places, [f"{row['length']}\n{row[size]:,}" for row in rows])
