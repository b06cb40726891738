import codecs
import csv
import json
import re
import shutil

import pytest
from playwright.sync_api import sync_playwright

from lateen.data.errors import InputError
from lateen.workflows import Align, Project, RankAnswers
from lateen.workflows.models import load_model
from lateen.workflows.stages import Store
from support import assert_refused, blinded, lateen, luigi, real_data, sample_text, scores_in

PAIRS, EMPTY, CYCLIC, ODD = 80, 2, 5, "<b>&amp;"


def mirrored(block):
    """A sentence of a made-up language, which has English's trees backwards and other spellings."""
    rows = [line.split("\t") for line in block.splitlines() if line.split("\t")[0].isdecimal()]
    n = len(rows)
    for row in rows:
        row[0], row[6] = (str((n + 1 - int(number)) % (n + 1)) for number in (row[0], row[6]))
        row[1] = ODD if row[1] == "the" else codecs.encode(row[1], "rot13")
    return "".join("\t".join(row) + "\n" for row in reversed(rows)) + "\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bitext")
    source = [sample_text(1, number) for number in range(PAIRS)]
    target = list(map(mirrored, source))
    lengths = [block.count("\n") - 1 for block in target]
    source[CYCLIC] = re.sub(r"\t0\troot", "\t1\troot", source[CYCLIC])
    target[EMPTY] = "# text =\n\n"
    files = {
        "en.conllu": "".join(source),
        "xx.conllu": "".join(target),
        "blind.conllu": blinded("".join(target)),
        "xx.txt": "".join(" ".join(re.findall(r"(?m)^\d+\t(\S+)", block)) + "\n" for block in target),
        "gold": "".join(" ".join(f"{i}-{n - 1 - i}" for i in range(n)) + "\n" for n in lengths),
        "test.conllu": "".join(mirrored(sample_text(1, number)) for number in range(PAIRS, PAIRS + 30)),
    }
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")
    return folder


@pytest.fixture(scope="module")
def aligned(folder):
    return luigi("Align", "--source", "en.conllu", "--target", "xx.conllu", "--gold", "gold", "--out", "a", cwd=folder)


@pytest.fixture(scope="module")
def projected(folder):
    files = "--source", "en.conllu", "--target", "xx.conllu", "--test", "test.conllu"
    luigi("Project", *files, "--language", "de", "--out", "p", cwd=folder)
    return folder / "p"


def test_align_keeps_every_line_and_counts_what_it_lost(folder, aligned):
    lines = (folder / "a/links.txt").read_text().splitlines()
    assert [number for number, line in enumerate(lines) if not line] == [EMPTY]
    assert len(lines) == PAIRS
    assert "empty side, which have no links: 1" in aligned.stdout
    assert "syntax is not used: 1" in aligned.stdout


def test_the_links_are_right_and_the_table_ends_with_them(folder, aligned):
    scores = scores_in(folder / "a")
    rows = {row["model"]: row for row in scores["table"]}
    assert len(rows) == 9
    assert scores["error_rate"] == rows["+ other"]["error_rate"]
    assert scores["error_rate"] < 2 < 15 < rows["Model 1"]["error_rate"]


def test_gold_links_teach_nothing(folder, aligned):
    paths = {"source": folder / "en.conllu", "target": folder / "xx.conllu"}
    with_gold, without = Align(**paths, gold=folder / "gold"), Align(**paths)
    assert [stage.key for stage in with_gold.planned] == [stage.key for stage in without.planned]


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")
def test_the_report_draws_pairs_and_keeps_text_as_text(folder, aligned):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto((folder / "a/report.html").as_uri())
        assert page.locator("svg.pair").count() == 6
        assert page.locator("svg.pair .link").count() > 40
        assert ODD in page.locator("svg.pair text").all_text_contents()
        assert page.locator("b").count() == 0
        assert "+ siblings" in page.locator("table").first.inner_text()


def test_a_projected_grammar_parses_with_no_source(folder, projected):
    scores = scores_in(projected)
    assert scores["accuracy"]["directed"] > 70
    assert scores["impossible"] == 0
    assert (scores["empty"], scores["cycles"], scores["training"]["sentences"]) == (1, 1, PAIRS - 2)
    parsed = lateen("parse", "p/grammar.npz", "test.conllu", cwd=folder).stdout
    assert parsed == (projected / "parsed.conllu").read_text("utf-8")


def test_a_projected_grammar_remembers_how_to_split_text(projected):
    assert load_model(projected / "grammar.npz").reading.language == "de"


def test_projection_counts_the_pairs_that_it_cannot_align(tmp_path):
    """Each word needs a sense of its own under its head's, and the source has only one word."""
    (tmp_path / "source").write_text("1\ta\t_\tX\t_\t_\t0\troot\t_\t_\n\n" * 3)
    (tmp_path / "target").write_text("b/NOUN\nb/NOUN c/VERB\nc/VERB b/NOUN\n")
    done = luigi(
        "Project", "--source", "source", "--target", "target", "--configurations", "parent-child", cwd=tmp_path
    )
    assert "cannot align: 2" in done.stdout


def test_projection_never_reads_the_targets_trees(folder):
    jobs = (Project(source=folder / "en.conllu", target=folder / name) for name in ("xx.conllu", "blind.conllu"))
    assert len({job.planned[0].key for job in jobs}) == 1


def test_missing_trees_are_parsed_or_induced(folder, projected):
    files = "--source", "xx.txt", "--target", "blind.conllu", "--target-model", "p/grammar.npz"
    luigi("Align", *files, "--no-table", "--configurations", "no-other", "--out", "m", cwd=folder)
    scores = scores_in(folder / "m")
    assert scores["trees"] == {
        "source": {"given": 0, "induced": PAIRS - 1},
        "target": {"given": 0, "parsed": PAIRS - 1},
    }
    assert scores["uses"]["forward"]["other"] == 0
    links = [link.split("-") for link in (folder / "m/links.txt").read_text().split()]
    assert sum(i == j for i, j in links) > 0.95 * len(links) > 500


@pytest.mark.parametrize(
    ("options", "induces"),
    [({}, False), ({"prior": "none"}, True), ({"target": "blind.conllu"}, True)],
)
def test_plain_text_gets_trees_only_if_asked(folder, monkeypatch, options, induces):
    monkeypatch.chdir(folder)
    keys = {
        aligner: Align(**{"source": "xx.txt", "target": "xx.txt", "aligner": aligner} | options).planned[0].key
        for aligner in ("auto", "qg" if induces else "hmm")
    }
    assert len(set(keys.values())) == 1


def test_a_trained_parser_gives_trees_to_plain_lines(folder):
    luigi("TrainParser", "--corpus", "test.conllu", "--epochs", 2, "--out", "t", cwd=folder)
    job = Align(source=folder / "en.conllu", target=folder / "xx.txt", target_model=folder / "t/parser.npz")
    heads = Store(folder / ".lateen").compute(job.parallel_text().trees_of("target", job.target_model).heads)
    parsed = lateen("parse", "t/parser.npz", "xx.txt", cwd=folder).stdout
    assert heads.tolist() == [int(line.split("\t")[6]) for line in parsed.splitlines() if "\t" in line]


def test_unequal_sides_are_refused(folder):
    done = luigi("Align", "--source", "en.conllu", "--target", "test.conllu", cwd=folder, check=False)
    assert_refused(done, "different numbers of sentences", "has 80", "has 30")


@pytest.mark.parametrize(
    ("task", "options", "message"),
    [
        (Align, {"target": ""}, "needs --source and --target"),
        (Align, {"source_model": "gold"}, "not a file that Lateen wrote"),
        (Align, {"configurations": "cousins"}, "not one of"),
        (Align, {"aligner": "model1", "jump_power": 0.5}, "--jump-power has no use"),
        (Align, {"aligner": "hmm", "target_model": "gold"}, "uses no trees"),
        (Align, {"aligner": "model1", "configurations": "synchronous"}, "uses no trees"),
        (Project, {"target": "blind.conllu", "compare": True}, "needs gold trees"),
        (Project, {"test": "xx.txt"}, "no tags here"),
    ],
)
def test_bad_options_are_refused_while_planning(folder, monkeypatch, task, options, message):
    monkeypatch.chdir(folder)
    with pytest.raises(InputError, match=message):
        task(**{"source": "en.conllu", "target": "xx.conllu"} | options).plan()


def question(name, order):
    """Only word overlap and the entity type that `when` asks for, together, tell the right answer."""

    def sentence(text, **rest):
        words = text.split()
        entities = ["DATE-B" if word.isdecimal() else "-" for word in words]
        return {"words": words, "heads": [2, 0, 2, 2], "entities": entities, **rest}

    texts = [f"{name} left in 1990", f"{name} left in haste", "others stayed in 1990"]
    candidates = [sentence(texts[number], correct=number == 0) for number in order]
    return json.dumps({"id": f"={name}", "question": sentence(f"when left {name} ?"), "candidates": candidates}) + "\n"


def test_answers_are_ranked(tmp_path):
    (tmp_path / "train").write_text(
        "".join(
            question(f"{n}-person", [0, 1, 2])
            + question(f"{n}-thing", [0]).replace("when", "why").replace("1990", "fear").replace("DATE-B", "-")
            for n in range(40)
        )
    )
    (tmp_path / "test").write_text("".join(question(f"{n}-other", [2, 1, 0]) for n in range(40, 50)))
    luigi("RankAnswers", "--corpus", "train", "--test", "test", "--out", "r", cwd=tmp_path)
    scores = scores_in(tmp_path / "r")
    assert scores["map"] == scores["mrr"] == 1 > scores["comparison"]["word overlap"]["map"]
    rows = list(csv.DictReader((tmp_path / "r/ranking.csv").read_text().splitlines()))
    assert [(row["id"], row["rank"], row["candidate"]) for row in rows[:2]] == [
        ("'=40-other", "1", "2"),
        ("'=40-other", "2", "1"),
    ]
    (tmp_path / "unmarked").write_text(question("x", [1, 2]))
    with pytest.raises(InputError, match="nothing to learn from"):
        RankAnswers(corpus=tmp_path / "unmarked").plan()


def test_danish_and_english(tmp_path):
    source, target, gold = (
        real_data(f"alignments/cdt-da-en/{name}.gz") for name in ("da.conll", "en.conll", "da-en.align")
    )
    luigi("Align", "--source", source, "--target", target, "--gold", gold, "--out", "out", cwd=tmp_path)
    scores = scores_in(tmp_path / "out")
    rows = {row["model"]: row for row in scores["table"]}
    assert (scores["pairs"], scores["cycles"]) == (4694, 5)
    assert scores["error_rate"] < min(
        14, *(rows[name]["error_rate"] for name in ("Model 1", "word aligner", "synchronous"))
    )
    assert rows["+ other"]["cross_entropy"] < rows["synchronous"]["cross_entropy"]


def test_english_projected_on_german(tmp_path):
    source, target, test = (real_data(f"{name}.conllu.gz") for name in ("pud/en", "pud/de", "ud/de/test"))
    luigi(
        "Project",
        "--source",
        source,
        "--target",
        target,
        "--test",
        test,
        "--prior",
        "none",
        "--out",
        "out",
        cwd=tmp_path,
    )
    assert scores_in(tmp_path / "out")["accuracy"]["directed"] > 68


def test_trec_questions(tmp_path):
    train, test = (real_data(f"trecqa/{name}.jsonl.gz") for name in ("train", "test"))
    luigi("RankAnswers", "--corpus", train, "--test", test, "--out", "out", cwd=tmp_path)
    scores = scores_in(tmp_path / "out")
    assert scores["questions"] == 68
    assert scores["map"] > max(0.6, scores["comparison"]["word overlap"]["map"])
