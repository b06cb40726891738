"""What a run of `Project` tells: its scores, its summary, and its report."""

from dataclasses import dataclass
from typing import Any

from lateen.data.alignment import CONFIGURATIONS
from lateen.data.corpus import Corpus
from lateen.data.errors import counted
from lateen.data.grammar import Grammar
from lateen.data.reading import Reading
from lateen.data.treebank import Treebank
from lateen.kernels.scoring import Gold
from lateen.workflows.alignment.parallel_text import ParallelText, input_lines
from lateen.workflows.alignment.trees import SideTrees
from lateen.workflows.grammar.priors import prior_name
from lateen.workflows.grammar.rules_report import describe_grammar
from lateen.workflows.grammar.trees_report import describe_trees
from lateen.workflows.parsed_text import ParsedText
from lateen.workflows.reports.accuracy import describe_accuracy
from lateen.workflows.reports.builder import Report
from lateen.workflows.reports.network import describe_network
from lateen.workflows.reports.nodes import nodes_of
from lateen.workflows.stages import Results, Stage, Store


@dataclass(frozen=True)
class Projected:
    """What a projection read, with its stages."""

    pairs: ParallelText
    source_trees: SideTrees
    reading: Reading
    training: Corpus
    test_text: Treebank
    tests_on_training: bool
    gold: Gold | None
    """The test text's trees, which only scoring may look at."""
    allowed: list[str]
    counts: Stage
    grammar: Stage
    parses: dict[str, Stage]
    """Of the test text, by method. The projection's is first."""


def projection_results(run: Projected, store: Store) -> Results:
    parses = [ParsedText.of(run.test_text, run.reading, *store.value(stage)) for stage in run.parses.values()]
    grammar, counts = store.value(run.grammar), store.value(run.counts)
    scores: dict[str, Any] = {
        "task": "Project",
        **run.pairs.pair_counts(),
        "trees": {"source": run.source_trees.origins},
        "cycles": int(run.source_trees.cyclic.sum()),
        "impossible": len(run.training) - round(counts.grammar.root.sum()),  # Each aligned pair counts one root.
        "configurations": run.allowed,
        "uses": dict(zip(CONFIGURATIONS, counts.configurations[0].tolist(), strict=True)),
        "tags": run.reading.tags,
        "prior": (prior := prior_name(run.pairs.prior, grammar.prior)),
        "training": {"sentences": len(run.training), "words": len(run.training.words)},
        "test": {"sentences": len(run.test_text)},
        "tested_on_training_text": run.tests_on_training,
    }
    if run.gold:
        scores |= {"accuracy": run.gold.scores(parses[0].heads), "baselines": run.gold.baselines()}
        scores["comparison"] = [
            {"method": name, "prior": "none" if name == "plain EM" else prior, **run.gold.scores(parsed.heads)}
            for name, parsed in zip(run.parses, parses, strict=True)
        ]
    files = {"grammar.npz": grammar, "parsed.conllu": parses[0].conllu()}
    return Results(_summary(scores), scores, _report(run, store, grammar, parses[0], scores), files, parses[0])


def _summary(scores: dict[str, Any]) -> str:
    training, kind = scores["training"], "training sentence" if scores["tested_on_training_text"] else "sentence"
    tested = counted(scores["test"]["sentences"], kind)
    lines = [
        f"Project: learned from {training['sentences']:,} of {counted(scores['pairs'], 'pair')} "
        f"({counted(training['words'], 'word')}); tags {scores['tags']}; prior {scores['prior']}"
    ]
    if scores.get("accuracy", {}).get("directed") is None:
        lines.append(f"Parsed {tested}, with no gold trees to score against")
    else:
        lines.append(f"Directed accuracy on {tested}: {scores['accuracy']['directed']:.1f}")
        others = [f"{name.replace('_', ' ')} {value:.1f}" for name, value in scores["baselines"].items()]
        others += [f"{row['method']} {row['directed']:.1f}" for row in scores["comparison"][1:]]
        lines.append(f"Baselines: {', '.join(others)}")
    return "\n".join(lines + input_lines(scores))


def _report(run: Projected, store: Store, grammar: Grammar, parsed: ParsedText, scores: dict[str, Any]) -> Report:
    report = Report("Lateen: Project")
    report.code(_summary(scores))
    if run.gold:
        report.table(scores["comparison"], 1)
    report.heading("How the trees correspond")
    report.text("The percentage of the target's arcs in each configuration, among those whose head is linked.")
    report.table(
        [{name: 100 * count / (sum(scores["uses"].values()) or 1) for name, count in scores["uses"].items()}], 1
    )
    describe_network(report, nodes_of(store, [*run.parses.values()][:1]))
    if run.gold:
        text = "training text" if run.tests_on_training else "test text"
        describe_accuracy(report, run.gold, parsed.heads, parsed.tags, text)
    describe_grammar(report, grammar, run.training, run.gold)
    describe_trees(report, parsed, grammar)
    return report
