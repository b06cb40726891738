import codecs

import pytest

from lateen.data.column import Column
from lateen.data.errors import InputError
from lateen.data.tags.lexicon import read_lexicon

THREE = {"the": ["DET"], "walk": ["NOUN", "VERB"], "to": ["ADP", "PART"]}


@pytest.fixture
def read(tmp_path):
    def saved(text, **options):
        (path := tmp_path / "file").write_bytes(codecs.BOM_UTF8 + text.replace("\n", " \r\n").encode())
        return read_lexicon(path, **options)

    return saved


@pytest.mark.parametrize(
    "text",
    [
        "My word list;\nword;part of speech\nthe;det\nwalk;noun\nwalk;verb\n\nto;adp\nto;part\n",
        "# English\nThe DET\nwalk  NOUN VERB\n. PUNCT\nTO adp/part\nthe DET",
        'sep=,\nthe,DET\nwalk,"noun, verb"\nto,ADP,PART\n,,',
        '"id"\t"gloss"\t"headword"\t"POS"\n1\tle\t"the"\tart.\n2\tmarche\twalk\tn., v.\n3\tà\tto\tprep. | particle',
        "word,tag\nwalk,NOUN;VERB\nto,ADP;PART\nthe,DET",
        "lemma,form,pos\nthe,the,DET\ngo,walk,NOUN\ngo,walk,VERB\nat,to,ADP\nat,to,PART",
        "DET\tthe\nNOUN\twalk\nVERB\twalk\nADP\tto\nPART\tto",
        ",1,the,DET\n,2,walk,NOUN/VERB\n,3,to,ADP/PART",
        "Lexique\nmot;sens;catégorie\nthe;le;Article\nwalk;marche;Noun\nwalk;marcher;v. tr.\nto;à;prep\nto;de;prt",
    ],
)
def test_a_dictionary_as_people_save_it(read, text):
    found = read(text)
    assert (found.entries, found.skipped) == (THREE, [])


def test_words_with_spaces_accents_and_marks(read):
    entries = read('in spite\tADP\ncafe\u0301\tnoun\n#\tSYM\n"\tSYM\ntag\tNOUN').entries
    assert entries == {"in spite": ["ADP"], "café": ["NOUN"], "#": ["SYM"], '"': ["SYM"], "tag": ["NOUN"]}


def test_other_tags_are_kept_for_a_prior_of_ones_own(read):
    assert read("word tag\nthe DT\nwalk n", universal=False).entries == {"the": ["DT"], "walk": ["n"]}


def test_a_few_entries_without_a_known_tag_are_counted(read):
    found = read("".join(f"w{number},n\n" for number in range(10)) + "zip,ideophone\nzap,")
    told = found.describe(Column.of(["W1", "zip", "w2", "x"]))
    assert "10 words" in told and "covers 50%" in told and "2 lines, from line 11" in told


def test_a_lexicon_of_another_text_is_refused(read):
    with pytest.raises(InputError, match=r"lists only 1.0% of the text's words, whose commonest are 'le'"):
        read("the DET").coverage(Column.of(["the", *["le"] * 99]))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("the\nof", ":1: expected a word and its tag"),
        ("the DET\nis AUXX", ":2: 'AUXX' is not a UPOS tag"),
        ("", ":1: a lexicon needs"),
    ],
)
def test_faults_are_named_with_their_line(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
