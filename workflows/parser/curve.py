"""What annotating would buy: parsers on ever more trees, with an induced grammar's help and without."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from itertools import product
from typing import TYPE_CHECKING

from lateen.data.errors import InputError, counted
from lateen.data.parser import Sentences
from lateen.kernels import parser as kernels
from lateen.workflows.grammar.operators import parse
from lateen.workflows.number_lists import numbers_in
from lateen.workflows.parsed_text import ParsedText
from lateen.workflows.parser import networks
from lateen.workflows.parser import operators as op
from lateen.workflows.parser.bridge import Bridge, BridgeJob
from lateen.workflows.parser.job import EXPERIMENT_TEST_HELP
from lateen.workflows.parser.treebanks import FEWEST_TREES, Treebanks, read_apart
from lateen.workflows.reports.builder import Report
from lateen.workflows.reports.plots import DASHED, Plot
from lateen.workflows.reports.tables import csv_text
from lateen.workflows.stages import Plan, Results, Stage, Store, scope, source
from lateen.workflows.stages.options import number_option, text_option

if TYPE_CHECKING:
    import pandas as pd

GRAMMAR, ALONE, BRIDGE = "grammar alone", "parser alone", "bridge"


class LearningCurve(BridgeJob):
    """Accuracy by the number of gold trees: of an induced grammar, of the parser, and of the bridge between them."""

    test = text_option("", EXPERIMENT_TEST_HELP)
    grammar = text_option("induce", "The grammar: induce, from the corpus without its trees; or a grammar.npz.")
    sizes = text_option("10,50,200,1000", "The numbers of gold trees; those past the corpus's are left out.")
    draws = number_option(3, "How many random samples of each size.", 1)

    writes = ("results.csv",)

    def plan(self) -> Plan:
        texts = self.treebanks(*read_apart(self.reader, self.corpus, self.test, self.seed))
        trees, sizes = texts.training_trees(texts.training_text), numbers_in("--sizes", self.sizes, FEWEST_TREES)
        texts.check_given_tags(trees, texts.test_text)
        if not (bridge := self.bridge(texts)).grammar:
            raise InputError("--grammar none: the curve needs a grammar; give induce, or a grammar.npz")
        if sizes[0] > len(trees):
            raise texts.training_text.error(0, f"--sizes {self.sizes}: the corpus has only {len(trees):,} trees")
        lesson, test, runs = texts.lesson(trees), source(texts.test_sentences, "test text"), {}
        clusters = [networks.brown_clusters(texts.running_text, networks.BROWN)] if self.unlabelled else []
        for size, draw in product([size for size in sizes if size <= len(trees)], range(self.draws)):
            sample = op.some_trees(lesson.text, size, (self.seed << 32) + draw)
            for system, grammar in (ALONE, None), (BRIDGE, bridge.grammar):
                with scope(f"{system}, {size} trees, draw {draw + 1}"):
                    taught = replace(lesson, text=sample, knowledge=texts.knowledge(*clusters, grammar=grammar))
                    runs[system, size, draw + 1] = op.draft(networks.parser(taught, self.passes), test)
        induced = parse(bridge.grammar, bridge.reading.corpus(texts.test_text), False)
        results = partial(_results, texts, bridge, self.seed, induced, runs)
        return Plan([induced, *runs.values()], results, bridge.load_kernels)


def _results(
    texts: Treebanks, bridge: Bridge, seed: int, induced: Stage, runs: dict[tuple[str, int, int], Stage], store: Store
) -> Results:
    """`induced` is the test text as the grammar parses it, and `runs` as the parsers do, by system, size and draw."""
    import pandas as pd

    assert texts.gold
    heads = ParsedText.of(texts.test_text, bridge.reading, *store.value(induced)).heads
    rows = [{"system": GRAMMAR, "trees": 0, "draw": 1, **texts.gold.scores(heads)}]
    for (system, size, draw), stage in runs.items():
        parsed: Sentences = store.value(stage)
        rows.append({"system": system, "trees": size, "draw": draw, **kernels.accuracies_of(texts.gold, parsed)})
    table = pd.DataFrame(rows)
    means = table.pivot_table("directed", "trees", "system")[[ALONE, BRIDGE]].dropna()
    summary = (
        f"Directed accuracy with {'gold' if texts.has_tags else 'induced'} tags, punctuation left out; "
        f"means of {counted(table.draw.max(), 'draw')}.\n"
        f"The grammar alone (prior: {bridge.scores['prior']}): {table.directed[0]:.1f}\n"
        f"{means.reset_index().to_string(index=False, float_format='%.1f')}"
    )
    scores = {
        "task": "LearningCurve",
        "seed": seed,
        **bridge.scores,
        "directed": {GRAMMAR: table.directed[0], **means.to_dict()},
        "cpu_seconds": store.cpu_seconds([induced, *runs.values()]),
    }
    return Results(summary, scores, _report(summary, table), {"results.csv": csv_text(table)})


def _report(summary: str, table: pd.DataFrame) -> Report:
    report = Report("Lateen: what annotating would buy")
    report.code(summary)
    plot = Plot("gold trees", "accuracy (%)", ticks={size: str(size) for size in table.trees if size}, log="x")
    for system in ALONE, BRIDGE:
        spread = table[table.system == system].groupby("trees").directed.agg(["min", "mean", "max"])
        plot.line(spread.index, spread["mean"], system)
        plot.dots(spread.index, spread["mean"], system)
        plot.band(spread.index, spread["min"], spread["max"], system)
    plot.level(table.directed[0], GRAMMAR, dash=DASHED)
    report.plot("Directed accuracy by the number of gold trees. Bands span the draws.", plot)
    report.table(table.filter(["system", "trees", "draw", "directed", "labelled"]).to_dict("records"), digits=1)
    return report
