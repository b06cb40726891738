"""The results of `CurriculumAnalysis`: Tu and Honavar's four findings, each with a figure and a plot."""

from typing import Any

import numpy as np
import pandas as pd

from lateen.data.arrays import Floats
from lateen.data.errors import counted
from lateen.workflows.curricula.tables import describe_departures
from lateen.workflows.reports.builder import Report
from lateen.workflows.reports.plots import BLACK, Plot
from lateen.workflows.reports.tables import csv_text
from lateen.workflows.stages import Results

_FINDINGS = {
    "When rules first appear": (
        "Of {rules:,} rules, {first_third:.0%} first appear in the first third of the lengths, "
        "{middle_third:.0%} in the middle third and {last_third:.0%} in the last."
    ),
    "Frequent rules come first": "Spearman's rho between a rule's frequency and its first length is {spearman}.",
    "Early rules stay in use": "Of the rules from the first third, {still_used} are used in the last third too.",
    "Probabilities rise and then fall": (
        "{exactly_peaked:.0%} of rules only rise and then only fall; {wrong_way:.0%} of all movement goes the wrong "
        "way. The distance to the last grammar falls at {nearer} of {moves} steps."
    ),
}
_LAYOUTS = ("spearman", ".2f"), ("still_used", ".0%")
"""Of the figures that a tiny treebank may lack."""
_CURVES = 8


def analysis_results(
    task: str, head: str, rules: dict[str, Any], stages: dict[str, Any], probabilities: Floats, departure: dict
) -> Results:
    table, steps = pd.DataFrame(rules), pd.DataFrame(stages)
    curves = pd.DataFrame(probabilities, columns=steps.length.tolist())
    figures = _figures(table, steps) | {"wrong_way": departure["wrong_way"]}
    optional = {name: "n/a" if figures[name] is None else format(figures[name], layout) for name, layout in _LAYOUTS}
    findings = {title: text.format(**figures | optional) for title, text in _FINDINGS.items()}
    heading = f"{task}: {counted(steps.sentences.max(), 'tree')} of up to {counted(steps.length.max(), 'word')}"

    report = Report(f"Lateen: {task}")
    report.text(f"{heading}. A rule's first length is that of the shortest sentence that uses it.")
    plots = {
        "How many rules first appear at each length.": [_arrivals(steps)],
        "Each rule's frequency, and the median for each length.": [_frequencies(table)],
        "The lengths of the sentences that use each rule.": [_lengths(table)],
        f"The commonest rules headed by {head}, and the whole grammar, in the trees of up to each length.": _curves(
            table[table["head"] == head], curves, steps
        ),
    }
    for (title, finding), (caption, panels) in zip(findings.items(), plots.items(), strict=True):
        report.heading(title)
        report.text(finding)
        report.plot(caption, *panels)
    describe_departures(report, [departure])
    scores = {"task": task, "head": head, **figures, "departure": departure, "stages": steps.to_dict("records")}
    csv = csv_text(table.join(curves.add_prefix("probability_up_to_")))
    return Results("\n".join([heading, *findings.values()]), scores, report, {"results.csv": csv})


def _figures(rules: pd.DataFrame, steps: pd.DataFrame) -> dict[str, Any]:
    first, last = (np.ceil(3 * rules[name] / steps.length.max()) for name in ("first_length", "last_length"))
    ranked = rules.first_length.nunique() > 1 and rules.frequency.nunique() > 1
    return {
        "rules": len(rules),
        **{f"{name}_third": (first == third).mean() for third, name in enumerate(("first", "middle", "last"), 1)},
        "spearman": rules.frequency.rank().corr(rules.first_length.rank()) if ranked else None,
        "still_used": (last[first == 1] == 3).mean() if (first == 1).any() else None,
        "exactly_peaked": (rules.wrong_way < 1e-12).mean(),
        "nearer": int((steps.d1_to_last.diff() < 0).sum()),
        "moves": len(steps) - 1,
    }


def _arrivals(steps: pd.DataFrame) -> Plot:
    plot = Plot("first length", "rules")
    plot.bars(list(map(str, steps.length)), {"": [steps.new_rules]})
    return plot


def _frequencies(rules: pd.DataFrame) -> Plot:
    plot, medians = (
        Plot("first length", "uses in the treebank", log="y"),
        rules.groupby("first_length").frequency.median(),
    )
    plot.dots(rules.first_length, rules.frequency, size=3)
    plot.line(medians.index, medians, colour=BLACK)
    return plot


def _lengths(rules: pd.DataFrame) -> Plot:
    rules = rules.sort_values(["first_length", "mean_length"]).reset_index()
    plot, name = Plot("rules, in order of first appearance", "words"), "mean length ± standard deviation"
    plot.dots(rules.index, rules.mean_length, name, size=2)
    plot.band(rules.index, rules.mean_length - rules.sd_length, rules.mean_length + rules.sd_length, name)
    plot.line(rules.index, rules.first_length, "first length", BLACK)
    return plot


def _curves(rules: pd.DataFrame, curves: pd.DataFrame, steps: pd.DataFrame) -> list[Plot]:
    left, right = Plot("length", "probability"), Plot("length", "L1 distance to the last grammar")
    children = rules[rules.rule.str.contains("child: ")]
    shown = (children if len(children) else rules).nlargest(_CURVES, "frequency")
    for curve, rule in zip(curves.loc[shown.index].to_numpy(), shown.rule, strict=True):
        left.line(steps.length, curve, rule)
    right.line(steps.length, steps.d1_to_last, colour=BLACK)
    return [left, right]
