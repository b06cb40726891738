"""Files that are easy to misread: each gives the right sentences, or a message that names the cause."""

import textwrap
from pathlib import Path

import pytest

from lateen.data.alignment import read_bitext, read_links
from lateen.data.errors import InputError
from lateen.data.formats import conllu, read_treebank
from lateen.data.permutation import read_problem
from lateen.kernels.scoring import Gold

CASES = Path(__file__).parent.parent / "cases"
CHINESE = (
    "今天天气很好，我们去公园散步。公园里有很多人在锻炼身体，孩子们在草地上玩耍。下午我们回到家里休息了一会儿。" * 3
)


def sentences(treebank):
    return [" ".join(sentence.forms) for sentence in treebank.sentences]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("direction-marks.txt", ["הספינה יצאה .", "חיכינו שם .", "ירד גשם ."]),
        ("vertical.vrt", ["The ferry left .", "We waited ."]),
        ("underscore.txt", ["The ferry left at noon .", "We waited , and it rained ."]),
        ("diary.psd", ["came home .", "She said it rained ."]),
        ("greek.txt", ["Πού είναι το πλοίο ;", "Έφυγε νωρίς .", "Γιατί έφυγε ;", "Δεν ξέρω ."]),
        (
            "citations.txt",
            [
                "The ferry was built in 1931 . [ 4 ]",
                "It sank twice . [ 5 ] [ 6 ]",
                "Nobody was hurt . [ 7 ]",
                "The wreck is still there .",
            ],
        ),
        (
            "addresses.txt",
            [
                "Visit shop1.example.com or https://example.org/a-b?x=1&y=2 today .",
                "Write to info@example.org , please .",
                "It works .",
            ],
        ),
    ],
)
def test_the_sentences_of_a_case(name, expected):
    assert sentences(read_treebank(CASES / name)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It sank.”[a] It rose.¹² We saw.[citation needed] Go.", ["It sank . ” [ a ]", "It rose . ¹ ²", None, "Go ."]),
        (
            "See (www.example.org/A_(b)), or a.b@c.example. Then go.",
            ["See ( www.example.org/A_(b) ) , or a.b@c.example .", None],
        ),
        ("Some\xadthing \u202bcosts\u202c 2\u202f000,5 \u200d now.", ["Something costs 2\u202f000,5 now ."]),
        ("a\xa0b\xa0\x1b[1mc\x1b[0m\xa0.", ["a b c ."]),
        ("a \u200f b\u200e c\xa0d .", ["a b c\xa0d ."]),
        ("12. Vi går. Sjung! ropade han.", ["12 . Vi går .", "Sjung ! ropade han ."]),
        ("học_sinh đi đến trường_học .\nsinh_viên đọc giáo_trình .", ["học_sinh đi đến trường_học .", None]),
        ("(IP (CODE <P_1>) (NP (NUM 0) (SYM *)) (WNP-1 0) (NP *T*-1) (METADATA (A b)) (RB *so*))", ["0 * *so*"]),
    ],
    ids=range(8),
)
def test_the_sentences_of_a_text(words, text, expected):
    assert [wanted and found for found, wanted in zip(words(text), expected, strict=True)] == expected


def test_scripts_without_spaces_are_split_into_words(words):
    assert sentences(read_treebank(CASES / "thai.txt"))[2] == "เขา ไป โรงเรียน โดย รถ ประจำ ทาง"
    whole = words(CHINESE)
    assert len(whole) == 9 and whole[0] == "今天 天气 很好 ， 我们 去 公园 散步 。"
    assert words(CHINESE.replace("散步", "散步/跑步", 1))[1:] == whole[1:]
    for width in 17, 20, 35:
        assert words(textwrap.fill(CHINESE, width)) == whole
    assert words("\n".join(whole)) == whole


def test_a_language_brings_its_abbreviations(words):
    text = "Das kostet bzw. Kostete viel. Er kam am 3. Oktober nach Hause."
    assert [len(words(text, language=name)) for name in ("de", "German", "de_AT")] == [2, 2, 2]
    with pytest.raises(InputError, match="--language Deutsch: expected a language's code"):
        words(text, language="Deutsch")


def test_abbreviations_are_learned_from_the_text(words):
    lines = [f"Vi så hr. {name} i går. Han så at vi gik ud i mar. Så gik han." for name in ("Berg", "Holm", "Lund") * 2]
    found = words("\n".join([*lines, "Vi så " + "mar og " * 7 + "han så os."]))
    assert found[:3] == ["Vi så hr . Berg i går .", "Han så at vi gik ud i mar .", "Så gik han ."]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("It was good.\tpos\nIt was bad.\tneg\n", "a column holds sentences"),
        ("1\t今天天气很好，我们去公园。\n2\t孩子们在草地上玩耍。\n", "a column holds sentences"),
        ("good\tpos\n" * 500, "no sentence breaks"),
        ('text,label\n"It was good, really.",1\nIt was bad.,0\n', "a table"),
        ("1,It was good.\n2,It was bad.\n", "a table"),
        ("das Haus ist rot ||| the house is red\nes regnet ||| it rains\n", "a table"),
        ("<p>It was <b>good</b>.</p>\n<p>It was bad.</p>\n", "XML or HTML"),
        ('<s>\n<w pos="DT">A</w>\n<w pos="NN">dog</w>\n</s>\n', "XML or HTML"),
        ("<doc>\nIt\nrains\n</doc>\n", "no <s> marks its sentences"),
        ("<s>\na\tq\tz\nb\tr\ty\n</s>\n", "any of 2 columns could hold the tags"),
        ("1\n00:00:01,000 --> 00:00:02,000\nHello there.\n", "subtitles"),
        ("\\xv ya bu\n\\g go 1SG\n\\l I go.\n", "interlinear text"),
        ("*CHI: more cookie .\n%mor: qn|more n|cookie .\n", "CHAT"),
        ('["A", "dog"]\n["It", "ran"]\n', "JSON"),
        ("^A/a<det>$ ^dog/dog<n>$ ^ran/run<vblex>$\n", "an analyser's"),
        ("The|DT dog|NN ran|VBD .|.\n", "annotations joined"),
        ("The/DT/the dog/NN/dog ran/VBD/run ././.\n", "several annotations"),
        ("a b c\n" * 9 + "d e f\r" * 5, "10: lines end in carriage returns here"),
        ("The_DT dog_NN ran off_RP quickly\n", "tag all or none"),
    ],
    ids=range(19),
)
def test_an_unknown_format_is_not_read_as_text(refusal, text, cause):
    assert cause in refusal(text)


@pytest.mark.parametrize("row", ["{0}\t{1}\t{2}", "{0}\t{2}\t{1}", "{0}\t{1}"])
def test_a_vertical_file_has_its_tags_in_any_column(read, row):
    tokens = [("Dogs", "n", "dog"), ("&amp;", "c", "&amp;"), ("cats", "n", "cat"), ("&lt;", "y", "&lt;")]
    treebank = read("\n".join(['<s id="1">', *(row.format(*token) for token in tokens), "</s>"]))
    assert (treebank.forms, treebank.xpos) == (["Dogs", "&", "cats", "<"], ["n", "c", "n", "y"])


def test_conllu_plus_is_read_by_its_header(read, refusal):
    assert conllu.write(read_treebank(CASES / "ten.conllup")).decode().split("\n")[2] == (
        "1\tOslo\t_\tPROPN\t_\t_\t2\tnsubj\t_\tNER:TAG=B-LOC"
    )
    header = "# global.columns = ID HEAD FORM PARSEME:MWE UPOS MISC\n"
    [sentence] = read(header + "1\t2\tgive\t1|2\tVERB\tA=b\n2\t0\tup\t_\tADP\t_\n").sentences
    assert (sentence.forms, sentence.upos, sentence.heads) == (("give", "up"), ("VERB", "ADP"), ["2", "0"])
    assert sentence.misc == [r"A=b|PARSEME:MWE=1\p2", "_"]
    assert refusal(header + "1\t0\tgo\n").startswith("2: expected the 6 columns")


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("1.1=(e1-x-3 2=_ 3=e1)", "_ (e1-x-2 e1)"),
        ("1.1=(e1-x-1) 2=_", "_ _"),
        ("1.1=(e1-x-1 2=e1)", "_ (e1-x-1)"),
        ("1.1=(e1-x-1 1.2=e1) 2=(e2-x-1)", "_ (e2-x-1)"),
        ("2=(e1-x-3(e2-x-1 2.1=e2) 3=e1)", "_ (e1-x-2(e2-x-1) e1)"),
        ("1.1=e1) 2=_ 2.1=(e2", "e1) (e2"),
    ],
)
def test_mentions_keep_their_words_when_empty_nodes_go(read, given, kept):
    nodes = [node.split("=") for node in f"1=_ {given}".split()]
    rows = [f"{name}\tw" + "\t_" * 7 + ("\t_" if value == "_" else f"\tEntity={value}") for name, value in nodes]
    assert " ".join(read("\n".join(rows)).column("misc").strings()).replace("Entity=", "") == kept


def test_open_heads_leave_the_others_to_be_scored():
    gold, parsed = (read_treebank(CASES / "open-heads" / f"{name}.conllu") for name in ("gold", "parsed"))
    assert Gold.of_text(gold, parsed).scores(parsed.heads)["directed"] == 100


def test_a_stray_carriage_return_is_a_space():
    source, target = read_bitext(CASES / "stray-cr/en.txt", CASES / "stray-cr/de.txt")
    assert len(source) == 8
    assert (sentences(source)[1], sentences(target)[6]) == ("the old dog sleeps .", "ein kleines Boot geht .")


def test_a_no_break_space_is_part_of_its_token():
    sides = read_bitext(CASES / "nbsp/en.txt", CASES / "nbsp/de.txt")
    assert sides[0].lengths[1] == 6
    assert read_links(CASES / "nbsp/gold.txt", *sides).of_pair(1)[-1] == (5, 5)


def test_a_side_without_spaces_is_refused():
    with pytest.raises(InputError, match=r"thai\.txt:1: .* no spaces between their words"):
        read_bitext(CASES / "thai.txt", CASES / "thai.txt")


def test_the_permutation_cases():
    titled, blank = (read_problem(CASES / name)[0] for name in ("titled.lop", "blank-diagonal.txt"))
    assert titled.pairs.tolist() == blank.pairs.tolist() and titled([0, 1, 2]) == -13
    with pytest.raises(InputError, match="scale the coordinates"):
        read_problem(CASES / "circle.tsp")


def test_each_file_may_have_its_own_encoding(tmp_path):
    for name, encoding in ("old", "latin-1"), ("new", "utf-8"), ("wide", "utf-16"):
        (tmp_path / name).write_text("a b c\ncafé au lait\n", encoding)
    with pytest.raises(InputError, match=r"new:2: UTF-8, and not latin-1 text; .*--encoding latin-1,new=utf-8"):
        read_treebank(tmp_path / "[no]*", encoding="latin-1")
    assert read_treebank(tmp_path, encoding="latin-1,new=utf-8,w*=utf-16").forms.count("café") == 3


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Der ART 2 det\nHund NE 0 root\n\nEr PPER 2 nsubj\nbellt VVFIN 0 root\n", ["Der Hund", "Er bellt"]),
        ("<s>\nHà Nội\tNp\nrất\tR\nxinh đẹp\tA\n</s>\n", ["Hà Nội rất xinh đẹp"]),
    ],
)
def test_columns_with_spaces_between_or_within_them(read, text, expected):
    assert sentences(read(text)) == expected


def test_chinese_clauses_around_an_ascii_comma_are_no_table(read):
    assert len(read("床前明月光,疑是地上霜\n举头望明月,低头思故乡\n")) == 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Hunde Hund Nom\nbellten bellen Verb\n\n" * 12, "could be words with tags"),
        ('It rained all day,Il a plu\n"Well, we waited","Bon, on attend"\n' * 4, "looks like a table"),
        ('<doc id="1" title="Ferry">\n' + "The ferry left at noon.\n" * 12 + "</doc>\n", "a document with markup"),
    ],
)
def test_other_layouts_are_not_read_as_sentences(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)
