"""Text with stray, missing or other tags, or with other spellings, is read as well as can be, and the user is told."""

import re

import numpy as np
import pytest

from lateen.data.categories import Categories
from lateen.data.errors import InputError
from lateen.data.parser.tag_columns import TagColumns
from lateen.data.reading import Reading
from lateen.data.records import fingerprint
from lateen.data.spelling import respelled
from lateen.data.tags import tagsets
from lateen.data.tags.mismatch import check_tags
from lateen.workflows.grammar.priors import prior_for
from support import sample_text

TEXT = sample_text(300)


def retagged(text, tags):
    return re.sub(r"\t([A-Z]+)(?=\t)", lambda tag: "\t" + tags.get(tag[1], tag[1]), text)


def corpus_and_prior(treebank):
    reading = Reading.suited_to(treebank)
    prior = prior_for("auto", treebank, reading, None)
    return reading.corpus(treebank), prior and prior.name


def test_a_stray_tag_is_named_and_changes_nothing(read, caplog):
    line = TEXT[: TEXT.index("\tDET\t")].count("\n") + 1
    clean, stray = (corpus_and_prior(read(text)) for text in (TEXT, TEXT.replace("\tDET\t", "\tDTE\t", 1)))
    assert stray[1] == "universal" and fingerprint(stray[0]) == fingerprint(clean[0])
    [message] = caplog.messages
    assert message.endswith(f"corpus:{line}: 'DTE' is not a UPOS tag; 1 tag was guessed from the rest of the text")


@pytest.mark.parametrize("xpos", ["_", "NN"])
@pytest.mark.parametrize("every", [3, 300])
def test_sentences_without_upos_are_tagged_from_the_others(read, caplog, xpos, every):
    blocks = TEXT.split("\n\n")
    blocks[::every] = [re.sub(r"\t[A-Z]+\t_\t", f"\t_\t{xpos}\t", block) for block in blocks[::every]]
    (clean, _), (guessed, prior) = (corpus_and_prior(read(text)) for text in (TEXT, "\n\n".join(blocks)))
    assert prior == "universal"
    assert (guessed.under(clean.categories).tags != clean.tags).mean() < 0.2 / every
    assert "tags were guessed" in caplog.text


def test_a_common_tag_of_ones_own_is_kept_and_the_older_universal_set_has_no_prior(read, caplog):
    corpus, prior = corpus_and_prior(read(retagged(TEXT, {"NUM": "CARD"})))
    assert prior == "universal" and "CARD" in corpus.categories.names and "no rules for CARD" in caplog.text
    older = {"PUNCT": ".", "PART": "PRT", "AUX": "VERB", "PROPN": "NOUN", "CCONJ": "CONJ", "SCONJ": "ADP"}
    assert corpus_and_prior(read(retagged(TEXT, older)))[1] is None


def test_conj_and_cconj_are_one_tag(read, caplog):
    new, old = (Reading().corpus(read(text)) for text in (TEXT, retagged(TEXT, {"CCONJ": "CONJ"})))
    assert old.under(new.categories).tags.tolist() == new.tags.tolist()
    assert new.under(old.categories).tags.tolist() == old.tags.tolist()
    assert fingerprint(Reading().corpus(read(TEXT.replace("\tCCONJ", "\tCONJ", 5)))) == fingerprint(new)
    check_tags(new.categories, old, read(TEXT))
    assert not caplog.messages


@pytest.mark.parametrize(
    ("tags", "message"),
    [
        ({"NUM": "CARD"}, "have tags that the grammar has never seen (CARD)"),
        ({"AUX": "VERB", "PROPN": "NOUN"}, "AUX or PROPN"),
    ],
)
def test_unseen_and_merged_tags_are_told(read, caplog, tags, message):
    other = read(retagged(TEXT, tags))
    check_tags(Reading().corpus(read(TEXT)).categories, Reading().corpus(other), other)
    assert message in caplog.text


def test_too_few_tags_are_refused(tagged):
    text = tagged("a/DET b/NOUN", "c/_ d/_ e/_")
    with pytest.raises(InputError, match="few tags here"):
        check_tags(Categories.of_tags(["DET", "NOUN"]), Reading().corpus(text), text)


def test_universal_tags_in_one_column_are_not_taken_for_xpos(tagged):
    columns, text = TagColumns("upos", fine=True), tagged("The/DET dog/NOUN barked/VERB")
    columns.check_tags(["DET\tDT\t_", "NOUN\tNN\t_", "VERB\tVBD\t_"], text, "")
    assert columns.read(text).tags.strings() == ["DET\t_\t_", "NOUN\t_\t_", "VERB\t_\t_"]
    assert TagColumns("upos").given(tagged("a/DET b/NOUN", "a/DET b/_")).tolist() == [True, False]


def test_withheld_words_are_no_punctuation(read):
    text = read("_/q _/r ./s\nsome/q _/s words/r", format="slashed")
    assert tagsets.punctuation(text).tolist() == [False, False, True, False, True, False]
    with pytest.raises(InputError, match="corpus:1: most words are withheld"):
        Reading("induced").corpus(read("_/q _/r ./s", format="slashed"))


def test_words_are_read_with_the_marks_that_the_model_knows(read, caplog):
    assert respelled(read("Toi di hoc ."), ["tôi", "đi", "học", "hóc", "Tôi"]).forms == ["Tôi", "di", "học", "."]
    assert respelled(read("كَتَبَ اَلوَلَدُ ."), ["كتب", "الولد"]).forms == ["كتب", "الولد", "."]
    assert not caplog.messages
    respelled(read("the " + "Hund " * 19), ["the", "dog"])
    assert "corpus:1: 95% of the words, such as 'Hund', are new to the model" in caplog.text


def test_a_vowelled_treebank_also_teaches_the_ordinary_spelling(tagged):
    both = TagColumns("upos").read(tagged("كَتَبَ/VERB اَلوَلَدُ/NOUN", "نَامَ/VERB")).also_unvowelled()
    assert both.words.strings() == ["كَتَبَ", "اَلوَلَدُ", "كتب", "الولد", "نَامَ", "نام"]
    assert np.diff(both.offsets).tolist() == [2, 2, 1, 1]
    assert len(TagColumns("upos").read(tagged("né/VERB")).also_unvowelled()) == 1


@pytest.mark.parametrize("tags", [{"PUNCT": "PUNC"}, {"NOUN": "N"}])
def test_a_common_tag_of_another_spelling_is_named_and_keeps_the_prior(read, caplog, tags):
    assert corpus_and_prior(read(retagged(TEXT, tags)))[1] == "universal"
    assert f"no rules for {', '.join(tags.values())} " in caplog.text


def test_going_without_the_prior_is_told_if_some_tags_are_universal(read, caplog):
    assert not corpus_and_prior(read(retagged(TEXT, {"NOUN": "N", "VERB": "V", "DET": "D", "PRON": "P"})))[1]
    assert "of the tags are UPOS, so the universal prior is not used" in caplog.text
    row = "1\tdog\t_\t{}\tNN\t_\t_\t_\t_\t_\n2\tran\t_\t{}\tVBD\t_\t_\t_\t_\t_\n\n"
    assert not corpus_and_prior(read(row.format("NOUN", "VERB") + row.format("_", "_") * 2))[1]
    assert "only 1 sentence has UPOS" in caplog.text
