"""One corpus in every tagged format and however it was saved, and the message for each fault."""

import gzip
import unicodedata

import pytest

from lateen.data.errors import InputError
from lateen.data.files import SAMPLE
from lateen.data.formats import penn, read_treebank
from lateen.data.reading import Reading
from lateen.data.records import fingerprint
from lateen.data.sentence import MAX_TOKENS
from support import sample_text

SENTENCES = read_treebank(SAMPLE).sentences[:40]


def spelled(token, between, after="\n", before=""):
    return "".join(
        before
        + between.join(token.format(*row) for row in zip(s.forms, s.upos, s.heads, s.labels, strict=True))
        + after
        for s in SENTENCES
    )


TAGGED = {
    "conllu": sample_text(40),
    "two columns": spelled("{0}\t{1}", "\n", "\n\n"),
    "three columns": spelled("{0}\t{1}\t{2}", "\n", "\n\n"),
    "four columns": spelled("{0}\t{1}\t{2}\t{3}", "\n", "\n\n"),
    "spaced columns": spelled("{0}  {1}", "\n", "\n\n"),
    "slashed": spelled("{0}/{1}", " "),
    "penn": spelled("({1} {0})", " \n    ", " ))\n", "( (S \n    "),
    "penn with tabs": spelled("({1} {0})", "\n\t", "))\n", "(ROOT\n\t(S\n\t"),
    "penn on a line": spelled("({1} {0})", "", ")\n", "(S"),
}
UNTAGGED = {
    "tokenized": spelled("{0}", " "),
    "text": "".join(f"{line[9:]}\n" for line in sample_text(40).split("\n") if line.startswith("# text")),
}
SAVED = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "BOM": lambda text: "\ufeff" + text,
    "gzip": lambda text: gzip.compress(text.encode()),
    "no final newline": str.rstrip,
    "blank lines": lambda text: "\n" * 500 + text.replace("\n\n", "\n \t\n\n\xa0\n") + "\n\n",
    "trailing tabs": lambda text: text.replace("\n", "\t\t\n"),
    "trailing spaces": lambda text: text.replace("\n", " \n"),
    "NFD": lambda text: unicodedata.normalize("NFD", text),
}


def key(treebank):
    """What stages are keyed on."""
    reading = Reading.suited_to(treebank)
    return fingerprint([reading, reading.corpus(treebank)])


@pytest.mark.parametrize("name", TAGGED)
def test_every_tagged_format_gives_the_same_corpus(read, name):
    assert key(read(TAGGED[name])) == key(read(TAGGED["conllu"]))


@pytest.mark.parametrize("name", [*TAGGED, *UNTAGGED])
def test_a_file_reads_alike_however_it_was_saved(read, name):
    text = (TAGGED | UNTAGGED)[name].replace("the", "thé")
    clean = read(text)
    for way, save in SAVED.items():
        treebank = read(save(text))
        assert (key(treebank), treebank.heads.tolist()) == (key(clean), clean.heads.tolist()), way


@pytest.mark.parametrize("name", ["conllu", "two columns", "slashed"])
def test_universal_tags_may_be_in_lower_case(read, name):
    text = TAGGED[name]
    for tag in {tag for sentence in SENTENCES for tag in sentence.upos}:
        text = text.replace(f"\t{tag}", f"\t{tag.lower()}").replace(f"/{tag}", f"/{tag.lower()}")
    assert "NOUN" not in text
    assert key(read(text)) == key(read(TAGGED[name]))


def test_columns_keep_heads_and_labels(read):
    columns, conllu = read(TAGGED["four columns"]), read(TAGGED["conllu"])
    assert (columns.heads.tolist(), columns.labels) == (conllu.heads.tolist(), conllu.labels)
    assert not read(TAGGED["two columns"]).has_trees


def test_columns_as_a_spreadsheet_saves_them(read):
    treebank = read('Word\tPOS\r\n""""\tPUNCT\r\n"1,5"\tNUM\r\n"\tPUNCT\r\n\t\r\nNew York \t PROPN\r\n')
    assert [sentence.forms for sentence in treebank.sentences] == [('"', "1,5", '"'), ("New York",)]
    assert treebank.xpos == ["PUNCT", "NUM", "PUNCT", "PROPN"]


def test_a_hash_in_columns_is_a_word_only_with_a_tag(words):
    assert words("# sent_id = 1\n# note\n#\t#\n5\tCD\n#tag\tNN\n") == ["# 5 #tag"]


def test_slashed_words_may_hold_slashes(read):
    assert read("1/2/CD and/or/CC //SYM").forms == ["1/2", "and/or", "/"]


def test_penn_trees_lose_their_banner_and_traces_and_keep_their_spans(words, tmp_path):
    text = "*x* (C) *x*\n((S (NP (-NONE- *)) (VP (VB go) (ADVP (RB home))) (. .)))\n( (S (-NONE- *)))"
    assert words(text) == ["go home ."]
    [(_, spans)] = penn.read_trees(tmp_path, enumerate(text.split("\n"), 1))
    assert set(spans) == {(0, 0), (1, 2), (0, 2), (0, 3)}


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("(See below) It rains.", "( See below ) It rains ."),
        ("1,2,3,4,5,6,7,8,9,10,11 " + "and, " * 300 + "go", None),
        ("Read and/or write it", "Read and/or write it"),
        ("# A heading", "# A heading"),
        ("Hello world!", "Hello world !"),
        ("Mr. Smith left .", "Mr. Smith left ."),
        ("dogs bark", "dogs bark"),
        ("Go !\nYes .", "Go !"),
        ("他来了。他走了", "他 来 了 。"),
    ],
    ids=range(9),
)
def test_text_is_not_taken_for_another_format(read, text, tokens):
    treebank = read(text)
    assert set(treebank.xpos) == {"_"}
    assert tokens in (None, " ".join(treebank.sentences[0].forms))


@pytest.mark.parametrize(
    ("text", "format", "sentences"),
    [
        ("dogs n\nbark v\n\ncats n\n", "columns", ["dogs bark", "cats"]),
        ("dogs bark\ncats sleep\n", "tokenized", ["dogs bark", "cats sleep"]),
        ("he/she reads/writes it\n", "tokenized", ["he/she reads/writes it"]),
        ("Dogs\nbark\n.\n\nGo\n!\n", "columns", ["Dogs bark .", "Go !"]),
        ("the,DET\ndog,NOUN\n", "tokenized", ["the,DET", "dog,NOUN"]),
        ('{"text": "hi"}', "tokenized", ['{"text": "hi"}']),
        ("<?xml version?>", "tokenized", ["<?xml version?>"]),
        ("1\tA first one\n2\tThen more\n", "tokenized", ["1 A first one", "2 Then more"]),
    ],
)
def test_an_ambiguous_file_asks_for_its_format(refusal, words, text, format, sentences):
    message = refusal(text)
    assert message.startswith("1: ") and ("--format" in message or "ids" in message)
    assert words(text, format=format) == sentences


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\tDT\nb\nc\tNN\n", "2: expected 2 columns (word, tag), found 1"),
        ("My corpus\n\na\tDT\nb\tNN\n", "1: expected 2 columns (word, tag), found 1"),
        ("a\tDT\t2\nb\t\t0\nc\tNN\t2\n", "2: expected 3 columns (word, tag, head), found 2"),
        ("a\tDT\t2\nb\tNN\t3\n", "2: the head '3' is not a number from 0 to 2"),
        ("EU NNP B-NP\nrejects VBZ B-VP\n", "1: the third column, 'B-NP', is not a head's number"),
        ("1\tdogs\n2\tbark\n", "1: the first column holds ids"),
        ("DET\tthe\nNOUN\tdog\nVERB\tran\n", "1: the first column holds tags"),
        ("word\ttag\n", "1: the file holds no sentence"),
        ("a/DT " * 20 + "\nb/NN c\n", "2: expected word/TAG, found 'c'"),
        ("(S (NN a))\n(S (NN b)\n(S (NN c))\n", "2: this tree's brackets are never closed"),
        ("(S (NN a))\n(S (NN b)))\n", "2: ')' stands outside any tree"),
        ("My trees\n(S (NN a) (NN b))\n", "1: 'My' stands outside any tree"),
        ("(S (NN a) (NN b)\n(NN c d))\n", "2: expected (TAG word) or (LABEL subtrees)"),
    ],
)
def test_a_fault_is_told_with_its_line(refusal, text, message):
    assert refusal(text).startswith(message)


@pytest.mark.parametrize(
    ("format", "token"), [("tokenized", "a "), ("text", "a "), ("slashed", "a/X "), ("columns", "a\tX\n")]
)
def test_a_sentence_past_the_limit_is_refused(read, refusal, format, token):
    assert len(read(token * MAX_TOKENS, format=format)) == 1
    assert refusal(token * (MAX_TOKENS + 1), format=format).startswith("1: a sentence of over 10,000 tokens")


def test_an_unknown_format_is_refused(read):
    with pytest.raises(InputError, match="--format xml: expected one of"):
        read("a b c", format="xml")


def test_head_rules_give_penn_trees_their_dependencies(tmp_path):
    english = """( (S (NP-SBJ-1 (NP (NNP Ann) (POS 's)) (NN dog)) (VP (MD will) (VP (VB sleep) (NP (-NONE- *-1))
        (PP-LOC (IN in) (NP (DT the) (NN barn))))) (. .)) )"""
    (tmp_path / "trees.mrg").write_text(english + "\n(IP (NP (NN x)) (VP (VB y)))\n(S (NP (NE x)) (VP (VVFIN y)))")
    assert read_treebank(tmp_path / "trees.mrg").heads.tolist() == [2, 3, 4, 0, 4, 5, 8, 6, 4, -1, -1, -1, -1]
