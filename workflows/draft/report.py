"""The report of a draft."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lateen.data.draft.inputs import Analysis
from lateen.data.draft.tokens import PUNCT, TAGS
from lateen.kernels.scoring import Gold
from lateen.workflows.grammar.trees_report import describe_trees
from lateen.workflows.parsed_text import ParsedText
from lateen.workflows.reports.accuracy import describe_accuracy
from lateen.workflows.reports.builder import Report
from lateen.workflows.reports.network import describe_network
from lateen.workflows.reports.nodes import nodes_of
from lateen.workflows.stages import Stage, Store

_WORDS_SHOWN = 12


def draft_report(
    summary: str, scores: dict[str, Any], suggestions: list[dict[str, str]], parsed: ParsedText, analysis: Analysis,
    gold: Gold | None, store: Store, goals: Sequence[Stage],
) -> Report:  # fmt: skip
    report = Report("Lateen: Draft")
    report.code(summary)
    if "expected" in scores:
        _describe_trust(report, scores)
    if suggestions:
        report.heading("What to correct next")
        report.text("These sentences show the most of what is common in the text, and not yet checked.")
        report.table(suggestions)
    report.heading("Tags")
    report.text("If the commonest words have wrong tags, put the right ones in a --lexicon, and run Draft again.")
    report.table(_by_tag(parsed, analysis), 0, ["expected right"])
    describe_trees(report, parsed)
    if gold:
        describe_accuracy(report, gold, parsed.heads)
    describe_network(report, nodes_of(store, goals))
    return report


def _describe_trust(report: Report, scores: dict[str, Any]) -> None:
    report.heading("How far to trust it")
    rows = [{"percent of words": "expected to be right", **scores["expected"]}]
    if tested := scores.get("cross_validation"):
        report.text("The nets' confidence, calibrated on checked sentences that were hidden from them in turn.")
        rows.append(
            {"percent of words": "right under cross-validation", **{name: tested[name] for name in scores["expected"]}}
        )
    else:
        report.text(
            "The nets' confidence, calibrated on treebanks of languages that they had not met. A language that is "
            "unlike all of those can fall outside the margin; checking a few sentences gives a surer figure."
        )
        rows.append({"percent of words": "margin, four times in five", **scores["margins"]})
    report.table(rows, 0)


def _by_tag(parsed: ParsedText, analysis: Analysis) -> list[dict[str, Any]]:
    words, counts = parsed.tagged.column("forms").map(str.lower), np.bincount(analysis.tags)
    return [
        {
            "tag": TAGS[tag],
            "words": int(counts[tag]),
            "expected right": 100 * float(analysis.confidence[analysis.tags == tag, 0].mean()),
            "commonest": " ".join(
                word for word, _ in words.take(analysis.tags == tag).counts().most_common(_WORDS_SHOWN)
            ),
        }
        for tag in np.argsort(-counts, kind="stable").tolist()
        if counts[tag] and tag != PUNCT
    ]
