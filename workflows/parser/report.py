"""What `TrainParser` tells of its run."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lateen.data.errors import counted
from lateen.data.parser import Sentences
from lateen.kernels.scoring import Gold, percent
from lateen.workflows.reports.accuracy import describe_accuracy
from lateen.workflows.reports.builder import Report
from lateen.workflows.reports.network import describe_network
from lateen.workflows.reports.nodes import nodes_of
from lateen.workflows.stages import Stage, Store


def _rows(scores: dict[str, Any]) -> list[dict[str, Any]]:
    settings = (scores["tags"], "accuracy"), ("predicted", "accuracy_with_predicted_tags")
    return [{"tags": tags, **scores[name]} for tags, name in settings if name in scores]


def summary_of(scores: dict[str, Any]) -> str:
    training, test = scores["training"]["sentences"], scores["test"]["sentences"]
    lines = [
        f"Learned from {training:,} trees, with {scores['decoder']} decoding, and parsed {counted(test, 'sentence')}."
    ]
    if scores["grammar"] != "none":
        lines.append(f"Features include a grammar's posteriors (prior: {scores['prior']}).")
    for row in _rows(scores):
        figures = {"unlabelled": row["directed"], "labelled": row.get("labelled")}
        shown = ", ".join(f"{value:.1f}% {name}" for name, value in figures.items() if value is not None)
        lines.append(f"With {row['tags']} tags, punctuation left out: {shown or 'no word to score'}.")
    if "tagging" in scores:
        lines.append(f"The tagger gets {scores['tagging']['coarse']:.1f}% of coarse tags right.")
    if "accuracy" not in scores:
        lines.append("The test text has no gold trees, so it is not scored.")
    elif scores["tested_on_training_text"]:
        lines.append("These are the trees that it learned from; give --test for a fair score.")
    return "\n".join(lines)


def training_report(
    scores: dict[str, Any], store: Store, goals: Sequence[Stage], gold: Gold | None, parsed: Sentences
) -> Report:
    report = Report("Lateen: TrainParser")
    report.code(summary_of(scores))
    if gold:
        report.table(_rows(scores), 1)
        text = "training text" if scores["tested_on_training_text"] else "test text"
        describe_accuracy(report, gold, parsed.drafted.heads, text=text)
    if gold and "labelled" in scores["accuracy"]:
        report.text("By the gold label:")
        report.table(_by_label(gold, parsed), digits=1, bars=["right head and label"])
    describe_network(report, nodes_of(store, goals))
    return report


def _by_label(gold: Gold, parsed: Sentences) -> list[dict[str, Any]]:
    truth, guess = (
        np.array([label.partition(":")[0] for label in labels])[gold.scored]
        for labels in (gold.treebank.labels, parsed.drafted.labels.strings())
    )
    correct = gold.correct(parsed.drafted.heads)[gold.scored]
    rows = [
        {
            "label": label,
            "words": int((truth == label).sum()),
            "right head": percent(correct[truth == label]),
            "right head and label": percent((correct & (guess == truth))[truth == label]),
        }
        for label in np.unique(truth).tolist()
    ]
    return sorted(rows, key=lambda row: -row["words"])
