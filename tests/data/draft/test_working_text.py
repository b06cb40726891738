import io
import re
import unicodedata
from contextlib import redirect_stdout

import numpy as np
import pytest

from lateen.data.draft.morphology import Morphology
from lateen.data.draft.splitting import Splitting
from lateen.data.draft.stamps import given_fields, stamped, unstamped
from lateen.data.draft.working import WorkingText, written
from lateen.data.errors import InputError
from lateen.data.formats import conllu, read_treebank
from support import blinded, sample_text


@pytest.fixture
def read(tmp_path):
    def saved(text):
        (tmp_path / "file").write_text(text, "utf-8")
        return read_treebank(tmp_path / "file")

    return saved


def rows(*tokens):
    """From `ID FORM LEMMA UPOS FEATS HEAD DEPREL MISC`."""
    return "".join("{}\t{}\t{}\t{}\t_\t{}\t{}\t{}\t_\t{}\n".format(*token.split()) for token in tokens) + "\n"


@pytest.fixture
def draft(read):
    """Three drafted sentences, of which a person had given only the first word's tag."""
    text = read(sample_text(3))
    given = np.zeros_like(given_fields(text))
    given[0, 1] = True
    return conllu.write(stamped(text, given, np.zeros(3, bool))).decode()


def test_a_draft_is_erased_but_for_what_was_given(read, draft):
    text, is_draft, _ = unstamped(read(draft))
    assert is_draft.all() and np.argwhere(given_fields(text)).tolist() == [[0, 1]]
    assert text.forms == read(draft).forms and not any("lateen" in "".join(one.comments) for one in text.sentences)


def test_an_edit_or_a_deleted_comment_makes_a_sentence_checked(read, draft):
    first, second, third, _ = draft.split("\n\n")
    second = "\n".join(line for line in second.split("\n") if "lateen_draft" not in line)
    text = WorkingText.of(read("\n\n".join([first.replace("\tpunct\t", "\tdep\t"), second, third])))
    assert text.is_checked.tolist() == [True, True, False]


def test_reordered_comments_and_rewritten_misc_are_no_edit(read, draft):
    shuffled = re.sub(r"((?:#.*\n)+)(# lateen_draft.*\n)", r"\2\1", draft.replace("\t_\n", "\tSeen=Yes\n"))
    assert shuffled.startswith("# lateen_draft") and unstamped(read(shuffled)).is_draft.all()


def test_a_round_trip_through_udapi_keeps_drafts_and_shows_its_edit(read, draft):
    udapi = pytest.importorskip("udapi")
    document = udapi.Document()
    document.from_conllu_string(draft)
    document.bundles[1].get_tree().descendants[0].upos = "X"
    with redirect_stdout(io.StringIO()):
        saved = document.to_conllu_string()
    assert unstamped(read(saved)).is_draft.tolist() == [True, False, True]


def test_accents_are_composed_in_all_but_checked_sentences_which_stay_as_written(read):
    bare = "# text = é dé\n" + rows("1 é _ _ _ _ _ Gloss=é", "2-3 dé _ _ _ _ _ _", "2 d _ _ _ _ _ _", "3 é _ _ _ _ _ _")
    checked, typed = (unicodedata.normalize("NFD", text) for text in (rows("1 é é X _ 0 root _"), bare))
    text = WorkingText.of(read(checked + typed))
    assert written(text.treebank, text.checked_as_written("utf-8")).decode() == checked + bare


def test_the_trees_of_an_induced_grammar_are_not_checked_ones(read):
    induced = rows("1 a _ X _ 2 dep _", "2 b _ X _ 0 root _")
    assert not WorkingText.of(read(induced)).is_begun.any()
    assert WorkingText.of(read(induced + rows("1 c _ _ _ _ _ _"))).is_begun.tolist() == [True, False]


def test_an_unfinished_sentence_with_two_roots_is_refused(read):
    text = WorkingText.of(read(rows("1 a _ _ _ 0 _ _", "2 b _ _ _ 0 _ _", "3 c _ _ _ 2 obj _")))
    with pytest.raises(InputError, match=":2: a second root"):
        text.refuse_unusable()


def test_running_text_is_split_as_the_checked_sentences_are(read):
    checked = rows("1 xam-xam _ X _ 0 root _", "2-3 du _ _ _ _ _ _", "2 de _ X _ 1 dep _", "3 le _ X _ 1 dep _")
    splitting = Splitting.of(read(checked + rows("1 l' _ X _ 2 dep SpaceAfter=No", "2 eau _ X _ 0 root _")))
    text = WorkingText.of(read("Du gis-gis d'or, oui.\n")).split_as(splitting).treebank
    assert text.forms == ["De", "le", "gis-gis", "d'", "or", ",", "oui", "."]
    assert "1-2\tDu\t" in (saved := conllu.write(text).decode()) and saved.count("SpaceAfter=No") == 3
    own = read(
        blinded(
            rows("1 du _ _ _ _ _ _", "2 a _ _ _ _ _ SpaceAfter=No", "3 - _ _ _ _ _ SpaceAfter=No", "4 b _ _ _ _ _ _")
        )
    )
    assert WorkingText.of(own).split_as(splitting).treebank.forms == own.forms


def test_lemmas_and_features_follow_the_checked_words_with_the_same_ending(read):
    checked = read(rows("1 Cats cat NOUN Number=Plur 0 root _", "2 went go VERB _ 1 acl _", "3 ran run VERB _ 1 acl _"))
    text = read(rows("1 hats _ NOUN _ _ _ _", "2 Went _ VERB _ _ _ _", "3 bats own NOUN _ _ _ _", "4 so _ ADV _ _ _ _"))
    filled = [word.split("\t") for word in Morphology.of(checked).filled_in(text).column("words").strings()]
    expected = [("hat", "Number=Plur"), ("go", "_"), ("own", "Number=Plur"), ("_", "_")]
    assert [(fields[1], fields[4]) for fields in filled] == expected
