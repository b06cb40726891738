"""What a run of `Project` tells: its summary, and its report."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from lateen.data.errors import counted
from lateen.data.grammar import Grammar
from lateen.workflows.alignment.bitext_job import input_lines
from lateen.workflows.grammar.report import describe_grammar, describe_trees
from lateen.workflows.parsed_text import ParsedText
from lateen.workflows.reports.accuracy import describe_accuracy
from lateen.workflows.reports.builder import Report
from lateen.workflows.reports.network import describe_network
from lateen.workflows.reports.nodes import nodes_of
from lateen.workflows.stages import Store

if TYPE_CHECKING:
    from lateen.workflows.alignment.project import Project


def summary_of(scores: dict[str, Any]) -> str:
    training, tested = scores["training"], scores["test"]["sentences"]
    lines = [
        f"Project: learned from {training['sentences']:,} of {counted(scores['pairs'], 'pair')} "
        f"({counted(training['words'], 'word')}); tags {scores['tags']}; prior {scores['prior']}"
    ]
    if scores.get("accuracy", {}).get("directed") is None:
        lines.append(f"Parsed {counted(tested, 'sentence')}, with no gold trees to score against")
    else:
        lines.append(f"Directed accuracy on {counted(tested, 'sentence')}: {scores['accuracy']['directed']:.1f}")
        others = [f"{name.replace('_', ' ')} {value:.1f}" for name, value in scores["baselines"].items()]
        others += [f"{row['method']} {row['directed']:.1f}" for row in scores["comparison"][1:]]
        lines.append(f"Baselines: {', '.join(others)}")
    return "\n".join(lines + input_lines(scores))


def projection_report(
    job: Project, store: Store, grammar: Grammar, parsed: ParsedText, scores: dict[str, Any]
) -> Report:
    report = Report("Lateen: Project")
    report.code(summary_of(scores))
    if job.gold:
        report.table(scores["comparison"], 1)
    report.heading("How the trees correspond")
    report.text("The percentage of the target's arcs in each configuration, among those whose head is linked.")
    report.table(
        [{name: 100 * count / (sum(scores["uses"].values()) or 1) for name, count in scores["uses"].items()}], 1
    )
    describe_network(report, nodes_of(store, job.planned[:1]))
    if job.gold:
        describe_accuracy(report, job.gold, parsed.heads, "auto" if job.reading.tags == "induced" else job.reading.tags)
    describe_grammar(report, grammar)
    describe_trees(report, parsed)
    return report
