import re

import pytest

from lateen.data.draft.translations import Translation
from lateen.data.errors import InputError
from lateen.data.formats import read_treebank
from support import sample_text, write_sample


def sentence(words, **comments):
    rows = [f"{number}\t{word}" + "\t_" * 8 for number, word in enumerate(words.split(), 1)]
    return "\n".join([*(f"# {name} = {text}" for name, text in comments.items()), *rows, "", ""])


@pytest.fixture
def saved(tmp_path):
    def saved(name, text):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return saved


def words_of(translation):
    return [" ".join(one.forms) for one in translation.treebank.sentences]


@pytest.mark.parametrize("name", ["text_en", "text_eng", "text[spa]", "text_pt-BR", "translation"])
def test_comments_give_a_translation_and_other_texts_do_not(saved, name):
    others = {"text_orig": "x", "text[gloss]": "x", "text_por_alt": "x", "text_ipa": "x", "text_xx": "ya bu"}
    text = sentence("ya bu", **{name: "I don't go."}, **others) + sentence("ya", **others)
    found = Translation.in_comments(read_treebank(saved("text", text)))
    assert found.origin == f"# {name}" and words_of(found) == ["I do n't go .", ""]
    assert Translation.in_comments(read_treebank(saved("text", sentence("ya bu", **others)))) is None


def test_lines_may_leave_gaps_and_end_early_and_a_treebank_goes_by_its_ids(saved):
    text = read_treebank(saved("text", "".join(sentence("ya bu", sent_id=name) for name in "abcd")))
    lines = saved("lines", "\ufeffI go, and you go.\r\n\r\nSo we all go.\r\n")
    assert words_of(Translation.read(lines, text)) == ["I go , and you go .", "", "So we all go .", ""]
    trees = saved("trees", sentence("I go", sent_id="d") + sentence("you go", sent_id="b"))
    assert words_of(Translation.read(trees, text)) == ["", "you go", "", "I go"]


def test_a_translation_that_is_too_long_or_out_of_step_is_refused(saved, tmp_path):
    text = read_treebank(write_sample(tmp_path / "text", 120))
    lines = re.findall("# text = (.*)", sample_text(121))
    with pytest.raises(InputError, match="has 121 sentences, and the corpus only 120"):
        Translation.read(saved("lines", "\n".join(lines)), text)
    with pytest.raises(InputError, match=r"unrelated|do not match"):
        Translation.read(saved("lines", "\n".join(sorted(lines[:120]))), text)
