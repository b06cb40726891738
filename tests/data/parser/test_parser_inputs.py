"""Embedding files, and the columns that a parser reads."""

import gzip

import numpy as np
import pytest

from lateen.data.errors import InputError
from lateen.data.formats import read_treebank
from lateen.data.parser import Column, Sentences, vectors
from lateen.data.parser.tag_columns import TagColumns
from lateen.data.parser.vectors import read_vectors
from support import CHECKOUT

GLOVE = "the 1 0 0.5\ncafé 0 2 -1e-1\n. . . 3 1 0\n7 0 0 1\n"
TREE = "1\tHer\t_\tPRON\tPRP\tCase=Acc|Person=3\t2\tobj\t_\t_\n2\t-\t_\tPUNCT\t:\t_\t3\tpunct\t_\t_\n"
TREE += "3\tsaw\t_\tVERB\tVBD\tTense=Past\t0\troot\t_\t_\n\n"
UPOS_ONLY = "1\tGo\t_\tVERB\t_\t_\t_\t_\t_\t_\n\n"


@pytest.fixture
def file(tmp_path):
    def write(contents, name="file"):
        (tmp_path / name).write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    "saved",
    [
        "4 3\n" + GLOVE.replace("\n", " \n"),
        "\ufeff" + GLOVE.replace("\n", "\r\n\r\n"),
        GLOVE.replace(" ", "\t").replace("é", "e\u0301"),
        gzip.compress(GLOVE.encode(), mtime=0),
    ],
)
def test_vectors_read_the_same_however_they_are_saved(file, saved):
    clean, other = read_vectors(file(GLOVE)), read_vectors(file(saved))
    assert clean.words == other.words == ["the", "café", ". . .", "7"]
    assert np.array_equal(clean.values, other.values)
    assert clean.rows(["The", "7", "tea"]).tolist() == [0, 3, -1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a 1 2 3\nb 1 2\n", ":2: expected a word and 3 numbers"),
        ("a 1 2\nb 1 2 3\n", ":2: expected a word and 2 numbers"),
        ("a 1 2\nb 1 nan\n", ":2: 'nan' is not a finite"),
        ("a 0,5 0,1\n", ":1: '0,5' is not a finite"),
        ("a nan 1 2\nb 0 1 2\n", ":2: expected a word and 2 numbers"),
        pytest.param("a" + " 1" * 1025, ":1: vectors of 1,025 numbers", id="too wide"),
        ("a,1,2\n", ":1: expected a word and its numbers"),
        ("3 2\na 1 2\n", ":1: the header promises 3 words, but 1 follow"),
        ("\n", "no vectors"),
    ],
)
def test_bad_vectors_are_refused(file, text, message):
    with pytest.raises(InputError, match=message):
        read_vectors(file(text))


def test_the_first_word_may_hold_spaces(file):
    assert read_vectors(file("New York\t1\t2\nthe\t3\t1\n")).words == ["New York", "the"]


def test_rare_vectors_are_kept_only_if_wanted(file, monkeypatch):
    monkeypatch.setattr(vectors, "COMMONEST", 2)
    assert read_vectors(file(GLOVE), wanted={"7"}).words == ["the", "café", "7"]


def test_tags_have_three_parts_and_words_hang_on_words(file):
    treebank = read_treebank(file(TREE + TREE + UPOS_ONLY, "a.conllu"))
    columns = TagColumns.suited_to(treebank)
    text = columns.read(treebank, trees=True)
    assert text.tags.strings()[3:] == ["PRON\tPRP\tCase=Acc", "PUNCT\t:\t_", "VERB\tVBD\t_", "VERB\t_\t_"]
    assert text.gold.heads.tolist() == [3, 3, 0, 3, 3, 0, -1]
    assert (columns.read(treebank).gold.heads == -1).all()
    assert columns.given(treebank).tolist() == [True, True, False]
    assert TagColumns.suited_to(treebank, "upos").given(treebank).all()

    again = Sentences.joined([text.take(np.array([2])), text.take(np.array([0]))])
    assert again.words.strings() == ["Go", "Her", "-", "saw"] and again.offsets.tolist() == [0, 1, 4]


def test_predicted_tags_fill_only_empty_columns(file):
    treebank, columns = read_treebank(file(UPOS_ONLY, "a.conllu")), TagColumns("upos", fine=True)
    (line,) = columns.filled_in(treebank, Column.of(["NOUN\tNN\tCase=Nom"])).sentences[0].words
    assert line.split("\t")[2:] == ["VERB", "NN", "_"]


def test_foreign_tags_are_refused(file):
    treebank, columns = read_treebank(file(TREE, "a.conllu")), TagColumns("upos", fine=True)
    columns.check_tags(["PRON\tPRP\t_", "VERB\tVBD\t_"], treebank, "")
    with pytest.raises(InputError, match=r"most tags here \(.*PRP.*\) are not among the parser's"):
        columns.check_tags(["PRON\tPPER\t_", "VERB\tVVFIN\t_"], treebank, "")


def test_a_word_that_is_cut_in_mid_character_is_skipped_and_counted(caplog):
    assert read_vectors(CHECKOUT / "tests/data/cases/cut.vec").words == ["the", "boat"]
    assert "cut.vec:4: skipped 1 word" in caplog.text


@pytest.mark.parametrize(
    "content", [b"1 2\nthe \x9a\x99\x99>\0\0\x80?", b"1 2\nthe \x9a\x99\x99>\x9a\x99\x99>", b"na\xefve 1 2"]
)
def test_vectors_that_are_not_utf_8_text_are_refused_without_advising_an_option(tmp_path, content):
    (tmp_path / "vectors").write_bytes(content)
    with pytest.raises(InputError, match="not utf-8 text; save it as plain text in UTF-8"):
        read_vectors(tmp_path / "vectors")
