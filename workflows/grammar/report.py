"""The report of a network's run."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from lateen.data.grammar import Grammar
from lateen.workflows.grammar.parsed_text import ParsedText
from lateen.workflows.grammar.summary import summary_of
from lateen.workflows.reports.builder import Report
from lateen.workflows.stages import Store, walk

if TYPE_CHECKING:
    from lateen.workflows.grammar.job import NetworkJob


def network_report(
    job: NetworkJob, store: Store, grammar: Grammar, parsed: ParsedText, scores: dict[str, Any]
) -> Report:
    report = Report(f"Lateen: {job.task_family}")
    report.code(summary_of(scores))
    if "accuracy" in scores:
        report.table([scores["accuracy"] | scores["baselines"]], digits=1)
    report.heading("Learning curves")
    with report.figure("Cross-entropy at each step of each optimizer, in bits per word.") as figure:
        axes = figure.subplots()
        for stage in walk(job.planned):
            trace = store.notes(stage)["trace"] if stage.kind == "optimizer" else []
            axes.plot([step["cross_entropy"] for step in trace if "cross_entropy" in step], linewidth=0.7)
        axes.set(xlabel="step", ylabel="bits per word")
    return report
