"""Tags, punctuation, and the views of a corpus."""

import random
from itertools import pairwise

import numpy as np
import pytest

from lateen.data.categories import MAX_CATEGORIES, Categories
from lateen.data.corpus import MAX_WORDS
from lateen.data.errors import InputError
from lateen.data.formats import read_treebank
from lateen.data.heads import NO_HEAD
from lateen.data.reading import Reading
from lateen.data.records import fingerprint
from lateen.data.tags import tagsets
from support import blinded, corpus_of, real_data, sample_text, write_sample


def inputs(corpus):
    """Each input's words, with a comma for punctuation inside it and a full stop if it is complete."""
    words = [", " * int(mark) + corpus.vocabulary[w] for w, mark in zip(corpus.words, corpus.after_mark, strict=True)]
    spans = zip(pairwise(corpus.offsets), corpus.complete, strict=True)
    return [" ".join(words[start:end] + ["."] * int(complete)) for (start, end), complete in spans]


@pytest.fixture
def corpus(read):
    return lambda *lines: Reading("induced").corpus(read("\n".join(lines), format="tokenized"))


@pytest.mark.parametrize(
    ("sentence", "marks"),
    [
        ("%/SYM &/CCONJ a/NOUN +/PUNCT ./PUNCT", "+ ."),
        ("%/noun !/punct", "!"),
        ("%/NOUN to/PRT !/.", "!"),
        ("$/$ #/# %/NN -LRB-/-LRB- ``/`` ;/: -/HYPH", "-LRB- `` ; -"),
        ("a/q %/q «/z !/z $/q", "% « !"),
        ("a/q %/q " + ",/PUNT " * 10, ", " * 9 + ","),
        ("%/SYM a/NOUN ?/_ b/_", "?"),
        ("a/_ 。/_ ¿/_ ``/_ &quot;/_ -LRB-/_ +/_ a./_", "。 ¿ `` &quot; -LRB-"),
    ],
)
def test_punctuation_is_told_by_known_tags_and_otherwise_by_form(tagged, sentence, marks):
    treebank = tagged(sentence)
    assert " ".join(np.array(treebank.forms)[tagsets.punctuation(treebank)]) == marks


def test_named_marks_outrank_tags_and_induced_tags_ignore_them(tagged):
    treebank = tagged("a/PUNCT ||/X ,/PUNCT %/SYM \u037e/PUNCT")
    assert Reading(marks="|;").punctuation(treebank).tolist() == [False, True, False, False, True]
    assert not Reading(marks="").punctuation(treebank).any()
    assert Reading("induced").punctuation(treebank).tolist() == [False, False, True, True, True]


def test_the_tag_column_is_chosen(read, tagged):
    both = read("1\ta\t_\tNOUN\tNN\t_\t_\t_\t_\t_\n")
    assert [tagsets.tag_column(both, column)[0] for column in ("auto", "upos", "xpos")] == ["NOUN", "NOUN", "NN"]
    assert tagsets.tag_column(tagged("a/nn b/x")).strings() == ["nn", "x"]
    assert tagsets.tag_column(tagged("a/noun b/x"), "upos").strings() == ["NOUN", "X"]
    assert Reading.suited_to(read("no tags at all")).tags == "induced"


@pytest.mark.parametrize(
    ("sentences", "tags", "message"),
    [
        (["a/NN b/VB"], "upos", "corpus:1: most words have no tag under --tags upos"),
        (["a/X", "b/_ c/_"], "auto", "corpus:2: most words have no tag"),
        (["./PUNCT", "!/PUNCT"], "auto", "corpus:1: the corpus has no words, only punctuation"),
        ([f"a/t{n}" for n in range(300)], "auto", "corpus:257: 300 different tags, and the limit is 256"),
        (["a/X"], "lemma", "--tags lemma: expected one of"),
    ],
)
def test_a_text_that_cannot_be_learned_from_is_refused(tagged, sentences, tags, message):
    with pytest.raises(InputError, match=message):
        Reading.suited_to(tagged(*sentences), tags)


def test_the_limit_on_categories_is_reached(tagged):
    treebank = tagged(*(f"a/t{n}" for n in range(MAX_CATEGORIES)))
    assert len(Reading.suited_to(treebank).corpus(treebank).categories) == MAX_CATEGORIES


def test_a_text_file_among_treebanks_is_refused(tmp_path):
    write_sample(tmp_path / "a.txt")
    (tmp_path / "notes.txt").write_text("Remember to fix this.")
    with pytest.raises(InputError, match=r"notes\.txt:1: no tags here"):
        corpus_of(tmp_path)
    assert len(corpus_of(tmp_path, "induced")) == 61


@pytest.mark.parametrize(
    "text", [blinded(sample_text(30)), sample_text(30).replace("\t0\troot", "\t99\troot")], ids=str.isascii
)
def test_learners_see_nothing_of_the_trees(read, text):
    gold, other = read(sample_text(30)), read(text)
    assert fingerprint(Reading.suited_to(other).corpus(other)) == fingerprint(Reading.suited_to(gold).corpus(gold))


def test_sentences_are_complete_in_a_text_that_hardly_has_final_marks(tagged):
    for stops, complete in (1, 10), (2, 2):
        treebank = tagged(*["a/X ./PUNCT"] * stops, *["a/X"] * (10 - stops))
        assert Reading.suited_to(treebank).corpus(treebank).complete.sum() == complete


def test_the_views(corpus):
    whole = corpus("a b .", '" c , - d e !', "* *", "f g h", "i j k .")
    assert inputs(whole) == ["a b .", "c , d e .", ".", "f g h", "i j k ."]
    assert inputs(whole.raw()) == ["a b .", "c , d e .", "f g h", "i j k ."]
    assert inputs(whole.raw(2)) == inputs(whole.simple(2)) == ["a b ."]
    assert inputs(whole.simple()) == ["a b .", "i j k ."]
    assert inputs(whole.split(2)) == ["a b .", "c", "d e"]
    assert inputs(whole.take(np.array([4, 0, 0]))) == ["i j k .", "a b .", "a b ."]


def test_views_match_their_definitions_on_random_text(corpus):
    rng = random.Random(0)
    for _ in range(100):
        lines = [" ".join(rng.choices("abc,", k=rng.randint(1, 6))) for _ in range(rng.randint(1, 4))]
        whole, length = corpus(*lines), rng.randint(0, 4)
        expected = {"raw": [], "simple": [], "split": []}
        for line in lines:
            runs, end = [run.strip() for run in line.split(",") if run.strip()], " ." * line.endswith(",")
            if 0 < len(" ".join(runs).split()) <= length:
                expected["raw"].append(" , ".join(runs) + end)
                expected["simple"] += [runs[0] + end] * bool(end and len(runs) == 1)
            expected["split"] += [run + end * (len(runs) == 1) for run in runs if len(run.split()) <= length]
        assert {kind: inputs(getattr(whole, kind)(length)) for kind in expected} == expected
        assert inputs(whole.raw(0).simple().split()) == []


def test_no_view_holds_an_input_too_long_to_parse(corpus):
    whole = corpus("a " * MAX_WORDS, "a " * MAX_WORDS + ", b")
    assert whole.raw(10**6).lengths.tolist() == [MAX_WORDS]
    assert whole.split().lengths.tolist() == [MAX_WORDS, MAX_WORDS, 1]


def test_known_heads_skip_punctuation_and_stay_inside_pieces(read):
    treebank = read("a b , c d e .")
    whole = Reading("induced").corpus(treebank, np.array([2, 0, 2, 3, 4, NO_HEAD, 2]))
    assert whole.known_heads.tolist() == [2, 0, 2, 3, NO_HEAD]
    assert whole.split().known_heads.tolist() == [2, 0, NO_HEAD, 1, NO_HEAD]


def test_an_unseen_tag_gets_the_number_after_the_categories(tagged):
    recategorised = Reading().corpus(tagged("a/VERB b/INTJ c/NOUN")).under(Categories.of_tags(["NOUN", "VERB"]))
    assert recategorised.tags.tolist() == [1, 2, 0]


def test_the_two_copies_of_the_penn_sample_give_one_corpus():
    trees, columns = (corpus_of(real_data(f"wsj-sample/wsj-sample.{kind}.gz")) for kind in ("mrg", "dp"))
    assert fingerprint(trees) == fingerprint(columns)
    assert (len(trees), len(trees.categories)) == (3914, 38)
    assert (len(trees.raw(10)), len(trees.raw(10).words)) == (537, 3704)


def test_the_basque_treebank_is_read_once_its_encoding_is_named():
    path = real_data("conllx/eu/test.conll.gz")
    with pytest.raises(InputError, match=r"test\.conll\.gz:\d+: not utf-8 text; name its encoding with --encoding"):
        read_treebank(path)
    assert read_treebank(path, encoding="latin-1").offsets[[0, 580]].tolist() == [0, 10_096]
