import codecs

import pytest

from lateen.data.errors import InputError
from lateen.data.grammar.prior import UNIVERSAL, read_prior
from lateen.data.records import fingerprint
from lateen.data.text_files.corpus_table import read_corpus_table
from support import corpus_of


def saved(folder, text):
    """As Windows would."""
    (path := folder / "file").write_bytes(codecs.BOM_UTF8 + text.replace("\n", " \r\n").encode())
    return path


def test_a_copy_of_the_universal_prior_has_its_rules(tmp_path):
    copy = read_prior(saved(tmp_path, UNIVERSAL.read_text()))
    assert fingerprint(copy.rules) == fingerprint(read_prior().rules) and "CONJ" in copy.tags


def test_when_keeps_the_rules_that_suit_a_text(tmp_path):
    text = "when ADP initial\nroot A = 1\nwhen ADP final\nroot B = 1\nwhen NOUN final and DET initial 0.9\nroot C = 1\n"
    assert read_prior(saved(tmp_path, f"{text}always\nroot # = 1 ## A tag")).suited_to(corpus_of()).tags == ["#", "A"]


@pytest.mark.parametrize(
    "text",
    ['Name,corpus,tags,\none,"a,$B",xpos\n,,\n', "sep=;\nMy corpora\nname;corpus;tags;Notes\n\none;a, $B;XPOS;new"],
)
def test_a_table_of_corpora(tmp_path, monkeypatch, text):
    monkeypatch.setenv("B", "/data/b")
    assert read_corpus_table(saved(tmp_path, text)) == {"one": {"corpus": f"{tmp_path}/a,/data/b", "tags": "xpos"}}


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_prior, "# nothing", ":1: the prior has no rules"),
        (read_prior, "\narc A B = 0,5", ":2: '0,5' is not a number"),
        (read_prior, "arc A B = -1", ":1: '-1' is not a number"),
        (read_prior, "arc A = 1", ":1: expected `arc HEAD CHILD"),
        (read_prior, "arc A B edge=C = 1", ":1: 'edge=C' is not a condition of arc"),
        (read_prior, "link A B = 1", ":1: expected root, arc"),
        (read_prior, "when A last", ":1: expected `when TAG final`"),
        (read_corpus_table, "corpus,train\na,b", ":1: the column 'train'"),
        (read_corpus_table, "name,corpus\na,b,c", ":2: a cell under no column"),
        (read_corpus_table, "name,corpus\na,b\na,c", ":3: a second corpus"),
        (read_corpus_table, "name,corpus\na", ":2: no corpus"),
    ],
)
def test_faults_are_named_with_their_line(tmp_path, read, text, message):
    with pytest.raises(InputError) as caught:
        read(saved(tmp_path, text))
    assert message in str(caught.value)
