"""The scores, the report and the files of learned reordering."""

from dataclasses import dataclass
from itertools import islice
from typing import Any

from lateen.data.arrays import Ints
from lateen.data.errors import counted
from lateen.data.permutation.reorderer import reordered_lines
from lateen.data.treebank import Treebank
from lateen.kernels import permutation as kernels
from lateen.workflows.reports.builder import Report
from lateen.workflows.reports.plots import COLOURS, DASHED, Plot
from lateen.workflows.reports.tables import csv_text
from lateen.workflows.stages import Results, Stage, Store

_EXAMPLES = 12
_COLUMNS = {"bleu": "BLEU", "tau": "Kendall's tau", "gain": "BLEU gain", "dev_bleu": "dev BLEU"}


@dataclass(frozen=True)
class PairSubset:
    """Some pairs of a parallel text."""

    source: Treebank
    target: Treebank
    links: Stage | None
    pairs: Ints

    @property
    def sentences(self) -> Treebank:
        return self.source.take(self.pairs)


@dataclass(frozen=True)
class Reordering:
    """What `LearnReordering` read, with its stages."""

    seed: int
    tags: str
    jump_power: float | None
    """None if all links were given."""
    texts: dict[str, PairSubset]
    """The parallel texts that the options name."""
    parts: dict[str, PairSubset]
    """The training, dev and test pairs."""
    examples: dict[str, Stage]
    models: dict[tuple[str, str], Stage]
    """By learner and features."""
    test_orders: list[Stage]


def reordering_results(run: Reordering, store: Store) -> Results:
    import pandas as pd

    dev, test = (store.value(run.examples[name]) for name in ("dev", "test"))
    scorer, orders = kernels.OrderScorer(test), [store.value(goal) for goal in run.test_orders]
    baseline = scorer.scores(test.unchanged) | {"gain": 0.0, "dev_bleu": kernels.OrderScorer(dev).bleu(dev.unchanged)}
    notes = [store.notes(model) for model in run.models.values()]
    rows: list[dict[str, Any]] = []
    for (learner, features), found, noted in zip(run.models, orders, notes, strict=True):
        figures = scorer.scores(found)
        figures |= {"gain": figures["bleu"] - baseline["bleu"]}
        figures |= {name: noted[name] for name in ("dev_bleu", "epochs", "search_steps", "cpu_seconds")}
        rows.append({"learner": learner, "features": features, **figures})
    chosen = max(range(len(rows)), key=lambda number: rows[number]["dev_bleu"])
    scores: dict[str, Any] = {
        "task": "LearnReordering",
        "seed": run.seed,
        "tags": run.tags,
        "pairs": {name: len(part.pairs) for name, part in run.parts.items()},
        "links": {name: "given" if part.links else "aligned" for name, part in run.parts.items()},
        "jump_power": run.jump_power,
        "no_reordering": baseline,
        "learners": rows,
        "saved": rows[chosen],
    }
    scores["pairs"]["skipped"] = sum(len(text.source) for text in run.texts.values()) - sum(scores["pairs"].values())
    table = [{"learner": "no reordering", "features": "", **baseline}, *rows]
    text = run.parts["test"].sentences
    versions = {"source": test.unchanged, "reordered": orders[chosen], "reference": test.orders}
    lines = {name: reordered_lines(text.forms, text.offsets, found) for name, found in versions.items()}
    files = {
        "reorderer.npz": store.value([*run.models.values()][chosen]),
        **{f"{name}.txt": "".join(f"{line}\n" for line in lines[name]) for name in ("reordered", "reference")},
        "results.csv": csv_text(pd.DataFrame(table)),
    }
    return Results(_summary(scores, table), scores, _report(scores, table, notes, lines), files)


def _summary(scores: dict[str, Any], table: list[dict[str, Any]]) -> str:
    lines = [
        f"{counted(scores['pairs']['test'], 'test sentence')} against their derived order",
        f"{'':<21} BLEU     tau",
    ]
    for row in table:
        lines.append(f"{row['learner']:<14}{row['features']:<6}{row['bleu']:6.2f}{row['tau']:8.4f}")
    return "\n".join([*lines, _verdict(scores)])


def _verdict(scores: dict[str, Any]) -> str:
    saved = scores["saved"]
    useless = ", though no better than no reordering" * (saved["dev_bleu"] <= scores["no_reordering"]["dev_bleu"])
    return f"Saved: {saved['learner']} with {saved['features']}, the best on dev{useless}."


def _report(
    scores: dict[str, Any], table: list[dict[str, Any]], notes: list[dict[str, Any]], lines: dict[str, list[str]]
) -> Report:
    report, pairs = Report("Lateen: LearnReordering"), scores["pairs"]
    links = "given" if scores["links"]["test"] == "given" else f"aligned with --jump-power {scores['jump_power']:g}"
    report.text(
        f"Learned from {counted(pairs['training'], 'pair')}, stopped on {pairs['dev']:,} and scored on "
        f"{pairs['test']:,}; {pairs['skipped']:,} were empty or too long. Tags: {scores['tags']}. The reference is "
        f"the source in the order of its translation, by links that were {links}. {_verdict(scores)}"
    )
    report.table([{_COLUMNS.get(name, name): row[name] for name in row} for row in table], digits=3)
    report.heading("Learning curves")
    plot, learners = Plot("epoch", "BLEU"), list(dict.fromkeys(row["learner"] for row in table[1:]))
    plot.level(table[0]["dev_bleu"], "no reordering")
    for row, noted in zip(table[1:], notes, strict=True):
        curve, colour = [step["dev_bleu"] for step in noted["trace"]], COLOURS[learners.index(row["learner"])]
        epochs, dash = range(1, len(curve) + 1), DASHED * (row["features"] == "tags")
        plot.line(epochs, curve, f"{row['learner']}, {row['features']}", colour, dash=dash)
        plot.dots(epochs, curve, colour=colour)
    report.plot("BLEU on dev after each epoch. Dashed lines have tags alone.", plot)
    report.heading("The first test sentences that the model or the reference reorders")
    moved = (row for row in zip(*lines.values(), strict=True) if len(set(row)) > 1)
    report.table([dict(zip(lines, row, strict=True)) for row in islice(moved, _EXAMPLES)])
    return report
