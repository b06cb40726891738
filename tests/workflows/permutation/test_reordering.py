"""LearnReordering and `lateen reorder`, on a language that puts its verbs last."""

import numpy as np
import pytest

from lateen.data.errors import InputError
from lateen.workflows import LearnReordering
from support import assert_refused, computed, lateen, luigi, real_data, scores_in

FILES = ["--source", "source.txt", "--target", "target.txt"]


def write_bitext(folder, count=200):
    """A word's first letter is its tag, and its translation has an x before that."""
    random, lines = np.random.default_rng(0), {"source": [], "tagged": [], "target": [], "links": []}
    for _ in range(count):
        subject, thing = ("d" + "a" * random.integers(2) + "n" for _ in range(2))
        words = [f"{tag}{random.integers(8)}" for tag in f"{subject}{thing}v"] + ["."]
        order = list(range(len(words)))
        order.insert(len(subject), order.pop(-2))
        lines["source"].append(" ".join(words))
        lines["tagged"].append(" ".join(f"{word}/{word[0].upper()}" for word in words))
        lines["target"].append(" ".join(f"x{words[at]}" for at in order))
        lines["links"].append(" ".join(f"{at}-{place}" for place, at in enumerate(order)))
    for name, text in lines.items():
        (folder / f"{name}.txt").write_text("\n".join([*text[:3], "", *text[3:], ""]))
    return {name: folder / f"{name}.txt" for name in lines}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    write_bitext(folder := tmp_path_factory.mktemp("reordering"))
    luigi("LearnReordering", *FILES, "--links", "links.txt", "--classes", 6, "--epochs", 2, "--out", "run", cwd=folder)
    return folder


def test_every_learner_is_scored_beside_no_reordering(folder):
    scores = scores_in(folder / "run")
    assert scores["pairs"] == {"training": 160, "dev": 20, "test": 20, "skipped": 1}
    assert len({(row["learner"], row["features"]) for row in scores["learners"]}) == 10
    assert all(row["bleu"] > scores["no_reordering"]["bleu"] for row in scores["learners"][2:])
    assert (scores["tags"], scores["saved"]["tau"]) == ("induced", 1)
    assert scores["saved"]["dev_bleu"] == max(row["dev_bleu"] for row in scores["learners"])
    assert (folder / "run" / "reordered.txt").read_text() == (folder / "run" / "reference.txt").read_text()


def test_the_report_in_a_browser(folder, page):
    page.goto((folder / "run" / "report.html").as_uri())
    table = page.locator("table").first.inner_text()
    assert all(name in table for name in ("no reordering", "per-iterate", "Kendall's tau"))
    assert page.locator("svg.plot path.line").count() > 1


def test_reorder_keeps_lines_and_spellings(folder):
    text = "D1 n2 d3 a4 n5 V6 .\n\nunseen\n"
    assert lateen("reorder", "run/reorderer.npz", cwd=folder, input=text).stdout == "D1 n2 V6 d3 a4 n5 .\n\nunseen\n"
    done = lateen("reorder", "run/reorderer.npz", "--positions", cwd=folder, input=text)
    assert done.stdout == "0 1 5 2 3 4 6\n\n0\n"


def test_reorder_refuses_a_sentence_past_the_limit(folder):
    done = lateen("reorder", "run/reorderer.npz", cwd=folder, input="n1 v1 .\n" + "n1 " * 1001, check=False)
    assert_refused(done, ":2:", "the limit is 1,000")
    assert not done.stdout


def job_on(tmp_path, **options):
    files = write_bitext(tmp_path)
    options = {"source": "source", "target": "target", "learner": "perceptron", "features": "words"} | options
    return LearnReordering(**{name: files.get(value, value) for name, value in options.items()}, store=tmp_path / "s")


def test_a_tagged_source_is_aligned_and_its_model_needs_tags(tmp_path):
    job = job_on(tmp_path, source="tagged", test_source="tagged", test_target="target", test_links="links")
    results = computed(job).results()
    assert results.scores["saved"]["bleu"] > 90
    assert results.files["reorderer.npz"].tagging.known == [".", "A", "D", "N", "V"]
    with pytest.raises(InputError, match="needs the tags that it learned from, and this text has none"):
        job_on(tmp_path, source="tagged", dev_source="source", dev_target="target").plan()


def test_the_jump_power_changes_only_links_that_are_not_given(tmp_path):
    assert len({job_on(tmp_path, jump_power=power).planned[0].key for power in (0.75, 1)}) == 2
    with pytest.raises(InputError, match="--jump-power has no use"):
        job_on(tmp_path, jump_power=1, links="links").plan()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": ""}, "needs --source and --target"),
        ({"test_source": "source"}, "needs --test-source and --test-target"),
        ({"links": "source"}, "source.txt:1: expected i-j"),
        ({"max_length": 2}, "no sentence of up to 2 tokens"),
    ],
)
def test_bad_options_are_refused(tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        job_on(tmp_path, **options).plan()


def test_the_perceptron_gains_on_german_aligned_with_soft_jumps(tmp_path):
    files = {
        f"{prefix}{side}": real_data(f"bitext/{name}.{language}.gz")
        for prefix, name in (("", "train"), ("dev_", "dev"), ("test_", "test"))
        for side, language in (("source", "de"), ("target", "en"))
    }
    job = LearnReordering(**files, learner="perceptron", features="words", store=tmp_path)
    assert computed(job).results().scores["saved"]["gain"] > 1.5
