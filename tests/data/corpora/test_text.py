import textwrap

import pytest
import sentencex

from lateen.data.formats.tokens import clitics_among
from lateen.data.reading import Reading
from support import sample_text

SENTENCES = [line[9:] for line in sample_text(200).split("\n") if line.startswith("# text") and line.endswith(".")]
PARAGRAPHS = [" ".join(SENTENCES[first : first + 5]) for first in range(0, len(SENTENCES), 5)]


def texts(treebank):
    return [sentence.comments[0].removeprefix("# text = ") for sentence in treebank.sentences]


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(SENTENCES),
        "\n".join(PARAGRAPHS),
        " ".join(SENTENCES),
        textwrap.fill(" ".join(SENTENCES), 72, break_on_hyphens=False),
        "\n\n".join(textwrap.fill(paragraph, 40, break_on_hyphens=False) for paragraph in PARAGRAPHS),
        "\n".join(textwrap.fill(part, 100, initial_indent="\t", break_on_hyphens=False) for part in PARAGRAPHS),
    ],
    ids=["sentence lines", "paragraph lines", "one line", "one wrapped paragraph", "wrapped", "indented"],
)
def test_the_layout_does_not_change_the_sentences(read, text):
    assert texts(read(text)) == SENTENCES


def test_a_heading_is_a_sentence_of_its_own(read):
    lines = ["The First Chapter", *SENTENCES[:3], "What came after", *SENTENCES[3:6], "The End"]
    assert texts(read("\n".join(lines))) == lines
    wrapped = "\n".join([lines[0], textwrap.fill(" ".join(lines[1:4]), 45), lines[4], textwrap.fill(lines[5], 45)])
    assert texts(read(wrapped)) == lines[:6]


def test_lines_in_lower_case_with_no_full_stops_stay_apart(words):
    text = "well, hello\nit rained all day, and then it rained all night\nso, we left\n"
    assert len(words(text)) == 3


def test_a_sentence_runs_on_across_ragged_lines(words):
    assert words("When it rains,\nwe stay at home and read all day long\nor sleep.\nThen we eat.") == [
        "When it rains , we stay at home and read all day long or sleep .",
        "Then we eat .",
    ]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Smith paid 3.50 for it.", "Did he?", "Yes!"],
        ["Hun kom d. 12. maj, dvs. i går.", "Så gik hun."],
        ['"It is late.', 'We must go."', '"Why?"'],
        ["»Kom nu.", "Vi går.«", "Han gik :( hjem.", "Det var (vist) alt."],
        ['"Is it late?" she asked.', "« Il est tard. »", "Oui."],
        ["'Oku lelei.", "'Oku 'alu ia."],
        ["all in lower case.", "it is.", "and so on."],
        ["यह घर है।", "वह बड़ा है।"],
        ["བཀྲ་ཤིས།", "ཁྱེད་རང།"],
        ["هل أنت هنا؟", "نعم أنا هنا."],
    ],
)
def test_sentences_of_a_paragraph(read, sentences):
    assert texts(read(" ".join(sentences), format="text")) == sentences


def test_tokens_and_the_spaces_between_them(read):
    [sentence] = read("Well...  don't pay\xa01,500.50 (né\u200bhere)!", format="text").sentences
    assert " ".join(sentence.forms) == "Well ... don't pay 1,500.50 ( né here ) !"
    spaces = ["" if misc == "SpaceAfter=No" else " " for misc in sentence.misc]
    assert "".join(map(str.__add__, sentence.forms, spaces)) == "Well... don't pay 1,500.50 (né here)! "


def test_a_sentence_knows_the_line_where_it_begins(read):
    text = (
        "\n\nOne sentence is here, and it runs on over\nthe line. Another begins and then ends.\nThe third is here too."
    )
    assert [sentence.line_numbers[0] for sentence in read(text).sentences] == [3, 4, 5]


@pytest.mark.parametrize("sentence", ["The cat sat on the mat. ", "他来了。", "word " * 900 + "ends. "], ids=range(3))
def test_a_huge_paragraph_is_split_in_bounded_windows(read, monkeypatch, sentence):
    sizes, segment = [], sentencex.segment
    monkeypatch.setattr(sentencex, "segment", lambda code, text: sizes.append(len(text)) or segment(code, text))
    copies = 30_000 // len(sentence)
    assert texts(read(sentence * copies, format="text")) == [sentence.strip()] * copies
    assert max(sizes) <= 2000 and sum(sizes) <= 2.1 * 30_000


@pytest.mark.parametrize(
    ("marks", "sentences", "kept"),
    [
        (None, ["Ta ge !", "Gû , ma ' a = ba ."], "Ta ge Gû ma a = ba"),
        (".,", ["Ta ge ! Gû , ma' a=ba ."], "Ta ge ! Gû ma' a=ba"),
        ("", ["Ta ge ! Gû, ma' a=ba."], "Ta ge ! Gû, ma' a=ba."),
    ],
)
def test_marks_that_the_user_has_not_named_are_letters(read, marks, sentences, kept):
    treebank = read("Ta ge ! Gû, ma' a=ba.", format="text", marks=marks)
    assert [" ".join(sentence.forms) for sentence in treebank.sentences] == sentences
    corpus = Reading.suited_to(treebank, marks=marks).corpus(treebank)
    assert " ".join(corpus.vocabulary[word] for word in corpus.words) == kept


def test_tokenised_text_is_split_only_at_spaces(words):
    assert words("it 's  well-known . U.S. wins .\n\n# two\tmore , too\n") == [
        "it 's well-known . U.S. wins .",
        "# two more , too",
    ]


def test_clitics_are_split_as_a_treebank_splits_them(words):
    clitics = clitics_among(["the", "n't", "’s", "L'", "qu'", "o'clock", "'"])
    assert words("It's Al’s; I can't at 5 o'clock. L'homme qu'il a.", clitics=clitics) == [
        "It 's Al ’s ; I ca n't at 5 o'clock .",
        "L' homme qu' il a .",
    ]
