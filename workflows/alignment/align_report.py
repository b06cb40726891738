"""What a run of `Align` tells: its scores, its summary, and its report."""

from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np

from lateen.data.alignment import CONFIGURATIONS, Links
from lateen.data.errors import counted
from lateen.data.heads import NO_HEAD
from lateen.kernels import alignment as kernels
from lateen.workflows.alignment.networks import Alignment
from lateen.workflows.alignment.parallel_text import SIDES, ParallelText, input_lines
from lateen.workflows.alignment.trees import SideTrees
from lateen.workflows.reports.builder import Report, printable, render
from lateen.workflows.reports.direction import direction_of
from lateen.workflows.reports.network import describe_network
from lateen.workflows.reports.nodes import nodes_of
from lateen.workflows.reports.tables import text_cells
from lateen.workflows.reports.trees import storeys
from lateen.workflows.stages import Results, Store

_SCORES = ("precision", "recall", "error_rate", "sure_precision", "possible_recall")
_PAIRS_SHOWN, _BEST_LENGTH = 6, 12
_LETTER, _GAP, _STOREY, _BETWEEN = 8, 16, 12, 100
"""In pixels: a letter's width, the gap between words, an arc's rise over the one below, and the links' band."""


@dataclass(frozen=True)
class Aligned:
    """A parallel text, with the stages that align it."""

    text: ParallelText
    trees: dict[str, SideTrees]
    aligner: str
    allowed: list[str]
    chosen: Alignment
    table: dict[str, Alignment]
    """Each row allows one configuration more than the last."""
    gold: Links | None


def alignment_results(aligned: Aligned, store: Store) -> Results:
    def figures(row: Alignment) -> dict[str, Any]:
        links, costs = store.value(row.links), [store.notes(stage)["cross_entropy"] for stage in row.directions]
        return {
            "links": len(links.sure),
            "cross_entropy": None if None in costs else sum(costs) / len(costs),
            **(kernels.link_scores(links, aligned.gold) if aligned.gold else {}),
        }

    links: Links = store.value(aligned.chosen.links)
    scores: dict[str, Any] = {
        "task": "Align",
        "aligner": aligned.aligner,
        **aligned.text.pair_counts(),
        "trees": {side: trees.origins for side, trees in aligned.trees.items()},
        **figures(aligned.chosen),
    }
    if aligned.trees:
        forward, backward = map(store.notes, aligned.chosen.directions)
        scores |= {
            "configurations": aligned.allowed,
            "cycles": int((aligned.trees["source"].cyclic | aligned.trees["target"].cyclic).sum()),
            "impossible": max(forward["impossible"], backward["impossible"]),
            "uses": {"forward": forward["uses"], "backward": backward["uses"]},
        }
    scores["table"] = [{"model": name, **figures(row)} for name, row in aligned.table.items()]
    return Results(_summary(scores), scores, _report(aligned, store, links, scores), {"links.txt": links.text()})


def _summary(scores: dict[str, Any]) -> str:
    allowed = scores.get("configurations", CONFIGURATIONS)
    size = f"{counted(scores['links'], 'link')} in {counted(scores['pairs'], 'pair')}"
    restriction = f", with only {', '.join(allowed)}" if len(allowed) < len(CONFIGURATIONS) else ""
    lines = [f"Align: {size}; {scores['aligner']}{restriction}"]
    if "error_rate" in scores:
        shown = {name: "n/a" if scores[name] is None else f"{scores[name]:.1f}" for name in _SCORES}
        lines.append("Error rate {error_rate} (precision {precision}, recall {recall})".format_map(shown))
        if scores["sure_precision"] != scores["precision"] or scores["possible_recall"] != scores["recall"]:
            others = "Precision against sure links alone {sure_precision}; recall of all links {possible_recall}"
            lines.append(others.format_map(shown))
        if baselines := [row for row in scores["table"][:3] if row["error_rate"] is not None]:
            lines.append("Baselines: " + ", ".join(f"{row['model']} {row['error_rate']:.1f}" for row in baselines))
    return "\n".join(lines + input_lines(scores))


def _report(aligned: Aligned, store: Store, links: Links, scores: dict[str, Any]) -> Report:
    report = Report("Lateen: Align")
    report.code(_summary(scores))
    if scores["table"]:
        report.heading("Allowing more configurations")
        report.text(
            "The synchronous model has NULL and parent-child alone, and each row after it allows one configuration "
            "more. Cross-entropy is in bits per token, as the mean of both directions. Compare it only among the "
            "quasi-synchronous rows: they are given the trees and word classes of the side that they generate, and "
            "Model 1 alone lets a link's own count raise its probability."
            + ("" if aligned.gold else " For error rates, give --gold.")
        )
        columns = ("model", "cross_entropy", "links", "precision", "recall", "error_rate")
        report.table([{name: row[name] for name in columns if name in row} for row in scores["table"]])
    if "uses" in scores:
        report.heading("How the trees correspond")
        report.text("The percentage of arcs in each configuration, among those whose head is linked.")
        generated = zip(SIDES[::-1], scores["uses"].values(), strict=True)
        report.table(
            [
                {"arcs of": side} | {name: 100 * count / (sum(uses.values()) or 1) for name, count in uses.items()}
                for side, uses in generated
            ],
            digits=1,
        )
    _describe_pairs(report, aligned, store, links)
    describe_network(report, nodes_of(store, [aligned.chosen.links]))
    return report


def _describe_pairs(report: Report, aligned: Aligned, store: Store, links: Links) -> None:
    """Some pairs that are chosen by their length alone."""
    report.heading("Aligned pairs")
    legend = " Wrong links are red, and sure links that were missed are dashed." if aligned.gold else ""
    report.text(f"The source is above, and the target below.{legend}")
    sides = [aligned.text.sides[side].take(aligned.text.kept) for side in SIDES]
    no_trees = [np.full(side.offsets[-1], NO_HEAD) for side in sides]
    heads = [store.value(trees.heads) for trees in aligned.trees.values()] or no_trees
    lengths = np.maximum(*(side.lengths for side in sides))
    for number in np.sort(np.argsort(abs(lengths - _BEST_LENGTH), kind="stable")[:_PAIRS_SHOWN]):
        pair = int(aligned.text.kept[number])
        trees = [
            (side.sentence(number).forms, tree[side.offsets[number] : side.offsets[number + 1]].tolist())
            for side, tree in zip(sides, heads, strict=True)
        ]
        with report.folded(f"Pair {pair + 1}", unfolded=True):
            report.drawing(_drawn(trees, _verdicts(links, aligned.gold, pair)))


def _verdicts(links: Links, gold: Links | None, pair: int) -> dict[tuple[int, int], str]:
    if not gold:
        return dict.fromkeys(links.of_pair(pair), "link")
    sure = dict(zip(gold.of_pair(pair), gold.sure[gold.offsets[pair] :], strict=False))
    missed = {link: "missed" for link in sure if sure[link]}
    return missed | {link: "link" if link in sure else "wrong" for link in links.of_pair(pair)}


def _drawn(trees: list[tuple[Any, list[int]]], links: dict[tuple[int, int], str]) -> str:
    """The source's tree above its words, the target's below its own, and the links between."""
    sizes = [[_LETTER * text_cells(word) + _GAP for word in words] for words, _ in trees]
    width, levels = max(map(sum, sizes)), [storeys(heads) for _, heads in trees]
    heights = [_STOREY * max(storey.values(), default=0) + 20 for storey in levels]
    rows = []
    for side, (words, heads) in enumerate(trees):
        indent = (width - sum(sizes[side])) // 2
        xs = [indent + end - size // 2 for end, size in zip(accumulate(sizes[side]), sizes[side], strict=True)]
        xs = [width - x for x in xs] if direction_of(words) == "rtl" else xs
        arcs = [
            (xs[heads[child] - 1 if heads[child] else child], xs[child], _STOREY * level)
            for child, level in levels[side].items()
        ]
        rows.append(
            {
                "y": heights[0] + side * _BETWEEN,
                "way": 2 * side - 1,
                "xs": xs,
                "words": list(map(printable, words)),
                "arcs": arcs,
            }
        )
    return render("pair.svg", rows=rows, links=links, width=width, height=sum(heights) + _BETWEEN)
