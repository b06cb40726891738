"""Ordinary files, bad files and limits through the real commands, and the official tools on what they write."""

import gzip
import io
import json
import resource
import sys
import unicodedata

import pytest
from udtools import udeval

from lateen.data import records
from lateen.data.categories import MAX_CATEGORIES
from lateen.data.corpus import MAX_WORDS
from lateen.data.errors import InputError
from lateen.data.formats import read_treebank
from lateen.data.grammar import Grammar
from lateen.data.sentence import MAX_TOKENS
from lateen.kernels.scoring import Gold
from lateen.workflows.grammar.tasks import EM
from lateen.workflows.models import parse
from lateen.workflows.reader import Reader
from support import assert_refused, command, lateen, luigi, real_data, sample_text, scores_in, write_sample

CLEAN = sample_text(80).replace("the", "thé")
CYCLE = CLEAN.replace("\t0\troot", "\t3\troot", 1)
MEMORY_CAP = 2 << 30
CAPPED = {
    "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP)),
    "env": {"LATEEN_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
}
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Holds `clean.conllu`, and in `run` what was learned from it."""
    folder = tmp_path_factory.mktemp("commands")
    (folder / "clean.conllu").write_text(CLEAN, "utf-8")
    luigi("EM", "--corpus", "clean.conllu", "--iterations", 2, "--out", "run", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def grammar(folder):
    return records.load(folder / "run" / "grammar.npz", Grammar)


def heads_in(path):
    return read_treebank(path).heads.tolist()


def test_a_folder_of_untidy_files_gives_the_trees_of_a_clean_one(folder):
    untidy = unicodedata.normalize("NFD", CLEAN).replace("\tNOUN", "\tnoun").replace("\n", "\t\r\n")
    first, second = untidy.split("# sent_id = sample-41")
    (files := folder / "mes données").mkdir()
    (files / "1 été.doc").write_bytes(first.encode("utf-8-sig"))
    (files / "2").write_bytes(gzip.compress(f"\n \n# sent_id = sample-41{second.rstrip()}".encode()))
    luigi("EM", "--corpus", files, "--iterations", 2, "--out", "untidy", "--store", "another", cwd=folder)
    assert heads_in(folder / "untidy" / "parsed.conllu") == heads_in(folder / "run" / "parsed.conllu")


def test_standard_input_in_another_format_gives_the_same_trees(folder):
    sentences = read_treebank(folder / "clean.conllu").sentences
    text = "\n".join(" ".join(map("/".join, zip(s.forms, s.upos, strict=True))) for s in sentences)
    (folder / "piped").write_text(lateen("parse", "run/grammar.npz", input=text, cwd=folder).stdout, "utf-8")
    assert heads_in(folder / "piped") == heads_in(folder / "run" / "parsed.conllu")
    assert_refused(lateen("parse", "run/grammar.npz", input="", cwd=folder, check=False), "standard input:1", "empty")


def test_the_score_command_agrees_with_the_run_and_refuses_other_words(folder):
    scores = lateen("score", "clean.conllu", "run/parsed.conllu", "--json", cwd=folder).stdout
    assert json.loads(scores) == scores_in(folder / "run")["accuracy"]
    write_sample(folder / "other.conllu", 80, first=1)
    done = lateen("score", "other.conllu", "run/parsed.conllu", cwd=folder, check=False)
    assert_refused(done, "parsed.conllu:4: the words differ", "other.conllu:3")


def test_a_bad_file_stops_luigi_with_one_line_before_any_stage(folder, tmp_path):
    (tmp_path / "test.gz").write_bytes(gzip.compress(CLEAN.encode())[:-99])
    done = luigi("GIFJ", "--corpus", folder / "clean.conllu", "--test", "test.gz", cwd=tmp_path, check=False)
    assert_refused(done, "test.gz:", "cut short")
    assert [path.name for path in tmp_path.iterdir()] == ["test.gz"]


@pytest.mark.parametrize(
    ("option", "content", "message"),
    [
        ("corpus", CYCLE, "bad:4: .* cycle"),
        ("test", CYCLE, "bad:4: .* cycle"),
        ("test", CLEAN.replace("\t0\troot", "\t99\troot", 1), "bad:7: the head '99'"),
        ("test", "The/DT dog/NN ran/VBD", "bad:1: most tags here .* are not among the grammar's"),
        ("test", "Some plain text.", "bad:1: no tags here"),
        ("brackets", "(S (DT The) (NN town))", "bad:1: the words differ"),
        ("corpus", "".join(f"w{n}/w{n}\n" for n in range(MAX_CATEGORIES + 1)), "bad:257: .* the limit is 256"),
        ("corpus", "word " * (MAX_TOKENS + 1), "bad:1: .* are sentence breaks missing"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_refused_while_planning(folder, tmp_path, option, content, message):
    (tmp_path / "bad").write_text(content, "utf-8")
    with pytest.raises(InputError, match=message):
        EM(**{"corpus": folder / "clean.conllu", option: tmp_path / "bad"}).plan()


def test_heads_that_are_not_used_are_not_checked(folder, tmp_path):
    (tmp_path / "cycle").write_text(CYCLE, "utf-8")
    jobs = [EM(corpus=path, test=folder / "clean.conllu") for path in (tmp_path / "cycle", folder / "clean.conllu")]
    assert jobs[0].planned[0].key == jobs[1].planned[0].key


def test_a_damaged_or_newer_grammar_is_refused(folder, grammar, monkeypatch):
    (folder / "cut.npz").write_bytes((folder / "run" / "grammar.npz").read_bytes()[:-50])
    monkeypatch.setattr(records, "FORMAT_VERSION", records.FORMAT_VERSION + 1)
    records.save(grammar, folder / "new.npz")
    for name, cause in ("cut.npz", "damaged"), ("new.npz", "newer Lateen"):
        assert_refused(lateen("parse", name, "clean.conllu", cwd=folder, check=False), name, cause)


def test_held_out_text_is_a_seeded_tenth(folder, tmp_path):
    def lines(seed):
        parts = Reader(tmp_path).training_and_dev(read_treebank(folder / "clean.conllu"), "", seed)
        return [[sentence.line_numbers[0] for sentence in part.sentences] for part in parts]

    training, dev = lines(0)
    assert (len(dev), len({*training, *dev})) == (8, 80)
    assert lines(0) == [training, dev] != lines(1)
    with pytest.raises(InputError, match="give --dev"):
        Reader(tmp_path).training_and_dev(read_treebank(write_sample(tmp_path / "one", 1)), "", 0)


@on_linux
def test_the_most_categories_and_the_longest_sentences_fit_under_a_memory_cap(tmp_path):
    tokens = [f"w{n % 999}/t{n * 7 % MAX_CATEGORIES}" for n in range(MAX_TOKENS)]
    lines = [tokens[start : start + 5] for start in range(0, 500, 5)]
    (tmp_path / "corpus").write_text("\n".join(map(" ".join, lines)))
    (tmp_path / "test").write_text("\n".join(" ".join(tokens[:size]) for size in (MAX_WORDS, MAX_WORDS + 1, None)))
    done = luigi("EM", "--corpus", "corpus", "--test", "test", "--iterations", 1, cwd=tmp_path, **CAPPED)
    assert "parsed in pieces: 2" in done.stdout
    parsed = read_treebank(tmp_path / "runs" / "em" / "parsed.conllu")
    assert parsed.heads.min() == 0 and len(parsed.heads) == 2 * MAX_WORDS + 1 + MAX_TOKENS
    assert [sentence.heads.count("0") for sentence in parsed.sentences] == [1, 1, 1]


def official_score(gold, parsed):
    trees = [udeval.load_conllu(io.StringIO(text), "text", {}) for text in (gold, parsed)]
    return udeval.evaluate(*trees)


def validator_errors(name, folder):
    done = command("udvalidate", "--lang", "ud", "--level", 2, "--no-warnings", name, cwd=folder, check=False)
    return done.returncode and done.stderr


def test_the_official_tools_accept_the_output(folder):
    assert not validator_errors("run/parsed.conllu", folder)
    parsed = folder / "run" / "parsed.conllu"
    same = read_treebank(parsed).heads == read_treebank(folder / "clean.conllu").heads
    assert official_score(CLEAN, parsed.read_text("utf-8"))["UAS"].f1 == pytest.approx(same.mean())


def test_the_official_tools_accept_the_output_for_real_treebanks(grammar, tmp_path):
    """A part of each, and every sentence with an empty node."""
    texts = []
    for path in sorted(real_data("ud").glob("*/test.conllu.gz")):
        blocks = gzip.decompress(path.read_bytes()).decode().split("\n\n")[:-1]
        gold = "".join(f"{block}\n\n" for number, block in enumerate(blocks) if number < 60 or ".1\t" in block)
        (tmp_path / "gold").write_text(gold, "utf-8")
        treebank = read_treebank(tmp_path / "gold")
        parsed = parse(grammar, treebank)
        assert Gold(treebank).scores(treebank.heads)["undirected"] > 99
        uas = official_score(gold, parsed.conllu())["UAS"].f1
        assert uas == pytest.approx((parsed.heads == treebank.heads).mean(), abs=0.005), path
        if "# sent_id = " in gold:  # UD 1 is not valid UD 2.
            texts.append(parsed.conllu().replace("# sent_id = ", f"# sent_id = {path.parent.name}-"))
    assert len(texts) >= 9
    (tmp_path / "parsed").write_text("".join(texts), "utf-8")
    assert not validator_errors("parsed", tmp_path)
