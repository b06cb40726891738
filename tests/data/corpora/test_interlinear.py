import logging

import pytest

from lateen.data.draft.glosses import glossed_lexicon, tags_of_gloss
from lateen.data.formats import conllu, read_treebank
from support import real_data

TOOLBOX = r"""\_sh v3.0  400  Text
\id Stories

\ref story 1
\tx Ŋóólu    sakuma,     "tz'i'
\mb ŋóó -lu  sa-  kuma   tz'i'
\ge dog -PL  PST- run.off fox
\ps n   -sfx pfx- v      n

\tx be!"
\mb be
\ge in|at
\ps post
\ft The dogs ran off
to the fox.
\nt Told twice.

\ref story 2
\tx Ya
"""
BY_WORDS = "\\t ŋóólu sakuma .\n\\m ŋóó-lu sa-kuma\n\\g dog-PL PST-run .\n\\l Dogs ran.\n\n\\t ya\n\\g 1SG\n\\l I\n"


def test_a_wrapped_toolbox_record_is_one_sentence_that_keeps_every_tier(read):
    text = read(TOOLBOX)
    first = text.sentence(0)
    assert first.forms == ("Ŋóólu", "sakuma", ",", '"', "tz'i'", "be", "!", '"') and text.lengths[1] == 1
    assert first.xpos[:3] == ("n-sfx", "pfx-v", "PUNCT")
    assert first.misc[1] == "Gloss=PST-run.off|MSeg=sa-kuma|SpaceAfter=No" and "Gloss=in\\pat|" in first.misc[5]
    assert first.comments == [
        "# sent_id = story_1",
        "# text = Ŋóólu sakuma, \"tz'i' be!\"",
        "# tier_id = Stories",
        "# translation = The dogs ran off to the fox.",
        "# tier_nt = Told twice.",
    ]


@pytest.mark.parametrize("padding", [" ", "  "], ids=["letters", "bytes"])
def test_columns_tell_where_a_word_begins_when_hyphens_do_not(read, padding):
    text = read(f"\\tx bóti     ya\n\\ge sun rise{padding}I\n")
    assert text.sentence(0).misc == ["Gloss=sun.rise", "Gloss=I"]


@pytest.mark.parametrize("text", [BY_WORDS.replace("\n\n", "\n"), "\ufeff" + BY_WORDS.replace("\n", " \r\n")])
def test_blank_lines_and_line_ends_make_no_difference(read, text):
    assert conllu.write(read(text)) == conllu.write(read(BY_WORDS)) and len(read(text)) == 2


def test_a_tier_that_does_not_line_up_is_told_by_its_line_and_kept(read, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("lateen.notices"), "propagate", True)
    first = read(BY_WORDS.replace("dog-PL PST-run .", "dog-PL")).sentence(0)
    assert "corpus:3: \\g does not line up" in caplog.text
    assert "# tier_g = dog-PL" in first.comments and first.misc[0] == "MSeg=ŋóó-lu"


@pytest.mark.parametrize(
    ("gloss", "tags"),
    [
        ("say-AOR", "VERB"),
        ("man-ERG", "NOUN"),
        ("1sg.abs", "PRON"),
        ("3SG.FUT", "AUX"),
        ("=LOC", "ADP"),
        ("dog", ""),
        ("3Masc.Perf.Rel", "AUX"),
        ("Peter-ERG", "PROPN"),
    ],
)
def test_what_a_gloss_says_of_its_word(gloss, tags):
    assert tags_of_gloss(gloss) == tags.split()


def test_a_word_is_not_listed_for_a_rare_gloss_when_its_usual_one_says_nothing(read):
    assert glossed_lexicon(read("\\t a a a b\n\\g dog dog LOC LOC\n")) == {"b": ["ADP"]}


def test_a_part_of_speech_outranks_a_gloss(read):
    text = read("\\t a b\n\\g go-PST go-PST\n\\p n-sfx ???\n")
    assert glossed_lexicon(text) == {"a": ["NOUN"], "b": ["VERB"]}
    assert glossed_lexicon(text, reads_tags=False) == {"a": ["VERB"], "b": ["VERB"]}


@pytest.mark.parametrize(("name", "sentences"), [("lez", 88), ("ntu", 99), ("usp", 232)])
def test_every_tier_of_real_glossed_text_lines_up(name, sentences):
    text = read_treebank(real_data(f"glossed/{name}.txt.gz"))
    assert len(text) == sentences and b"# tier_" not in conllu.write(text)
