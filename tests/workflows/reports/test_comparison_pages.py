"""Pages that set systems against each other, in a real browser."""

from lateen.workflows import Curriculum, api
from lateen.workflows.grammar.compare_report import compare_results
from support import write_sample


def cells_of(table):
    return table.locator("tr").evaluate_all("all => all.map(row => [...row.cells].map(cell => cell.textContent))")


def test_a_curriculum_stands_beside_plain_em(tmp_path, show):
    options = {"corpus": write_sample(tmp_path / "train.conllu", 150), "max_length": 6, "store": tmp_path / "store"}
    run, plain = (api.run(Curriculum, first_length=first, **options) for first in (4, 6))
    own, theirs = (one.scores["accuracy"]["directed"] for one in (run, plain))
    page = show(run.report.html())
    rows = [row[:2] for row in cells_of(page.locator("table").first)]
    assert rows[1:3] == [["Curriculum", f"{own:.1f}"], ["plain EM", f"{theirs:.1f}"]]
    verdict = f"This run is {abs(own - theirs):.1f} points {'better' if own > theirs else 'worse'}"
    assert verdict in page.locator("pre").first.text_content()
    assert "plain EM / all sentences" in page.locator(".legend span").all_text_contents()


def test_compare_marks_the_best_means_and_gives_each_system_one_colour(show):
    def run(corpus, system, accuracy, prior="none"):
        about = {"corpus": corpus, "prior": prior, "supervision": "unsupervised"}
        return about | {"system": system, "accuracy": accuracy, "cpu_seconds": 1.0}

    runs = [run("sv_a", "A", 50), run("sv_a", "A", 54), run("sv_a", "B", 52.02), run("ja", "A", 30), run("ja", "B", 40)]
    runs += [run("ja", f"other {number}", 60 - number) for number in range(12)] + [run("ar", "B", 9, "universal")]
    test = {"corpus": "ja", "system": "B", "against": "A", "gain": 10, "gain_low": 8, "gain_high": 12, "p_value": 0.001}
    page = show(compare_results(runs, {}, [test], "directed").report.html())
    assert page.title() == "Lateen: Compare on sv_a, ja, ar"
    means = page.locator("table").first
    assert cells_of(means)[:4] == [
        ["", "sv_a", "ja", "(mean)"],
        ["A", "52.0 ± 2.8", "30.0", "41.0"],
        ["B", "52.0", "40.0 †", "46.0"],
        ["other 0", "", "60.0", ""],
    ]
    bold = "all => all.filter(cell => getComputedStyle(cell).fontWeight == 700).map(cell => cell.textContent)"
    assert means.locator("td").evaluate_all(bold) == ["52.0 ± 2.8", "52.0", "46.0", "60.0"]
    bars = page.locator("path.bars").evaluate_all(
        "all => all.map(bar => [bar.textContent, getComputedStyle(bar).fill])"
    )
    assert len(bars) == 15 and len(set(map(tuple, bars))) == len({colour for _, colour in bars}) == 14
