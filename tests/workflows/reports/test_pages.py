"""Reports in a real browser, from a corpus whose words and tags look like markup and formulas."""

import csv
import io
from dataclasses import replace

import pandas as pd
import pytest

from lateen.data.categories import Categories, clue
from lateen.data.grammar import DBM3
from lateen.data.tags.tagsets import UPOS
from lateen.workflows import IFJ, api
from lateen.workflows.classes import recategorise
from lateen.workflows.grammar.operators import soft_em
from lateen.workflows.reports.builder import Report
from lateen.workflows.reports.plots import Plot
from lateen.workflows.reports.tables import csv_text
from lateen.workflows.stages import scope
from support import blinded, luigi, sample_text, scores_in

SCRIPT = "<script>document.title='ran'</script>"
TAGS = {"NOUN": "<script>", "VERB": "<unk>", "DET": "=1+1", "ADJ": '"><img/src=x>', "ADP": "$\\bad$&amp;"}
WORDS = {"The": SCRIPT, "the": "<unk>", "a": "=1+1"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, text = tmp_path_factory.mktemp("report"), sample_text(40)
    for plain, odd in (TAGS | WORDS).items():
        text = text.replace(f"\t{plain}\t", f"\t{odd}\t")
    (folder / "<b>.conllu").write_text(text, "utf-8")
    (folder / "blind.conllu").write_text(blinded(text), "utf-8")
    luigi("IFJ", "--corpus", "<b>.conllu", "--levels", 6, "--out", "out", cwd=folder)
    return folder


def test_the_report_is_whole_and_keeps_text_as_text(folder, show):
    page = show((folder / "out/report.html").read_text("utf-8"))
    sections = ["The network", "Learning curves", "Accuracy", "The grammar", "Trees", "Notices about the input"]
    assert page.locator("h2").all_text_contents() == [*sections, "Repeating this run"]
    assert page.title() == f"Lateen: IFJ on {folder.name}/<b>.conllu"
    assert set(WORDS.values()) <= set(page.locator("svg.tree text").all_text_contents())
    assert set(TAGS.values()) <= set(page.locator(".heat th").all_text_contents())
    assert set(TAGS.values()) <= set(page.locator("td").all_text_contents())
    assert "--corpus '<b>.conllu'" in page.locator("pre").last.text_content()
    assert f"{scores_in(folder / 'out')['accuracy']['directed']:.1f}" == page.locator("td").nth(1).text_content()
    assert page.locator("svg.tree .gold").count() == page.locator("svg.tree .parsed, svg.tree .wrong").count() > 0
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_diagram_has_every_stage_and_each_joins_winner(folder, show):
    run = api.run(IFJ, corpus=folder / "<b>.conllu", levels=6, store=folder / ".lateen")
    stages, page = run.stages(), show((folder / "out/report.html").read_text("utf-8"))
    boxes = page.locator("svg.network g:not(.elsewhere)").all_text_contents()
    assert len(boxes) == len(stages) > 40
    for stage in stages.itertuples():
        (box,) = (box for box in boxes if stage.key in box)
        assert f"{stage.cross_entropy:.3f} bits, {stage.accuracy:.1f}%" in box
    joins, costs = stages[stages.won_by.notna()], stages.set_index("stage").cost
    assert costs[joins.won_by].tolist() == joins.cost.tolist()
    rivals = costs[costs.index.str.contains("optimize")]
    lowest = [
        (rivals.filter(like=join.stage.removesuffix("join")) - join.cost < 1e-6).sum() for join in joins.itertuples()
    ]
    assert len(lowest) == 6 and min(lowest) == 1 < max(lowest)
    assert page.locator("svg.network path.won").count() == lowest.count(1) == joins.tied_with.isna().sum()
    assert page.locator("svg.network path.tied").count() == sum(lowest) - lowest.count(1)
    assert page.get_by_text("Cost is the cross-entropy, in bits per word").count() == 1

    curves = page.locator("svg.plot path.line title").all_text_contents()
    assert sorted(curves) == sorted(stages.stage[stages.steps.notna()])
    assert sorted(page.locator(".legend span").all_text_contents()) == sorted(curves)
    for legend in page.locator(".legend").all():
        colours = legend.locator("path").evaluate_all("all => all.map(path => getComputedStyle(path).stroke)")
        assert len(set(colours)) == len(colours)


def test_without_gold_trees_and_with_members_over_other_categories(folder, show):
    merged = Categories.of(
        ["<unk>", "rest"], ["<unk>", "rest"], {clue("", tag): tag != "<unk>" for tag in [*UPOS, *TAGS.values()]}
    )

    def network(text):
        with scope(SCRIPT):
            texts = [text, replace(text, corpus=recategorise(text.corpus, merged))]
            return [soft_em(one.nothing, one.raw(15), DBM3, 2).named("<unk>") for one in texts]

    run = api.run(network, corpus=folder / "blind.conllu", store=folder / ".lateen")
    page = show(run.report.html())
    assert "Accuracy" not in page.locator("h2").all_text_contents()
    assert page.locator("svg.tree .gold, svg.tree .wrong").count() == 0
    assert "dbm3 over 2 categories; member 2 of 2" in page.locator("summary").all_text_contents()
    assert f"{SCRIPT} / <unk>" in page.locator("td").all_text_contents()

    notebook = show(run.parsed._repr_html_() + run.report._repr_html_())
    assert SCRIPT in notebook.locator("svg.tree text").all_text_contents()
    assert (
        notebook.frame_locator("iframe").locator("h1").text_content()
        == f"Lateen: network on {folder.name}/blind.conllu"
    )


def test_labels_of_figures_stay_text(show):
    report = Report(SCRIPT)
    plot, labels = Plot(SCRIPT, SCRIPT, SCRIPT), [SCRIPT, *TAGS.values()]
    plot.bars(labels, {SCRIPT: [range(6)]})
    report.plot(SCRIPT, plot)
    page = show(report.html())
    assert set(labels) <= set(page.locator("svg.plot text").all_text_contents())
    assert page.locator("h1").text_content() == page.locator(".legend span").text_content() == SCRIPT


@pytest.mark.parametrize("log", ["", "y"])
def test_a_mark_stands_at_its_ticks(show, log):
    report, plot = Report("plot"), Plot("x", "y", log=log)
    plot.line([0, 1, 2, 3, 10], [1, None, 50, float("inf"), 1000])
    plot.dots([4], [1000])
    plot.level(1000)
    report.plot("", plot)
    page = show(report.html())
    dot, across, up = (
        found.bounding_box()
        for found in (page.locator("path.dots"), *(page.get_by_text(tick, exact=True) for tick in ("4", "1,000")))
    )
    assert dot["x"] + dot["width"] / 2 == pytest.approx(across["x"] + across["width"] / 2, abs=1)
    assert dot["y"] + dot["height"] / 2 == pytest.approx(up["y"] + up["height"] / 2, abs=2)
    assert page.locator("path.line").first.get_attribute("d").count("M") == 3


def test_csv_holds_no_formula_and_loses_no_text():
    table = pd.DataFrame({"=word": ["=1+1", "@a", "<unk>", "<script>", 'a,"b"\nc'], "score": [-1.5, 1, 2, 3, 4]})
    words, scores = zip(*csv.reader(io.StringIO(csv_text(table))), strict=True)
    assert words == ("'=word", "'=1+1", "'@a", "<unk>", "<script>", 'a,"b"\nc')
    assert scores[1] == "-1.5"
