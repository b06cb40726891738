import tarfile
from itertools import repeat

import numpy as np
import pytest

from lateen.data.column import Column
from lateen.data.errors import InputError
from lateen.data.formats import conllu
from lateen.data.heads import NO_HEAD
from lateen.data.known_heads import KnownHeads
from lateen.data.same_words import check_same_words
from lateen.data.sentence import MAX_TOKENS
from support import real_data, sample_text


def row(id, form="a", head="0"):
    return f"{id}\t{form}\t_\tX\t_\t_\t{head}\tdep\t_\t_\n"


def written_back(treebank):
    return conllu.write(conllu.with_trees(treebank, treebank.heads, treebank.column("labels"))).decode()


def tree(*heads):
    return "".join(row(id, f"w{id}", head) for id, head in enumerate(heads, 1)) + "\n"


AWKWARD = """\
# newdoc
# sent_id 1
1-2\tdel\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No
1\tde\tde\tADP\tIN\tA=B\t3\tcase\t3:case\t_
2\t_\t_\tDET\t_\t_\t4\tdet\t2.1:det\tConfidence=0.1|Note=x
2.1\tgap\t_\tVERB\t_\t_\t_\t_\t0:root\t_
3\t#tag\t_\tCONJ\t_\t_\t0\troot\t0:root\t_
4\t10 000\t_\tNUM\t_\t_\t0\troot\t0:root\t_

"""


def test_what_real_treebanks_hold_is_read(read):
    treebank = read(AWKWARD)
    assert treebank.forms == ["de", "_", "#tag", "10 000"]
    assert treebank.heads.tolist() == [3, 4, 0, 0]
    assert list(treebank.sentences[0].line_numbers) == [4, 5, 7, 8]


def test_writing_changes_only_the_tree_the_graph_and_the_named_entry(read):
    misc = np.array([1, 0.5, np.nan, np.nan])
    parsed = conllu.with_trees(read(AWKWARD), np.array([2, 0, 2, 3]), Column.of(["a", "root", "b", "c"]), misc)
    assert conllu.write(parsed).decode().split("\n") == [
        *AWKWARD.split("\n")[:3],
        "1\tde\tde\tADP\tIN\tA=B\t2\ta\t_\tConfidence=1.000",
        "2\t_\t_\tDET\t_\t_\t0\troot\t_\tNote=x|Confidence=0.500",
        "3\t#tag\t_\tCONJ\t_\t_\t2\tb\t_\t_",
        "4\t10 000\t_\tNUM\t_\t_\t3\tc\t_\t_",
        "",
        "",
    ]


def test_a_file_saved_on_windows_is_written_back_clean(read):
    treebank = read("\ufeff" + sample_text(99).replace("\n", "\t\r\n"))
    assert written_back(treebank) == sample_text(99)


def test_comments_above_a_blank_line_join_the_next_sentence(read):
    [sentence] = read("# made by hand\n\n# sent_id = 1\n" + tree(0)).sentences
    assert sentence.comments == ["# made by hand", "# sent_id = 1"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (row(1) + row(2)[:-3], "2: expected 10 columns separated by tabs, found 9"),
        (row(1)[:-3] + "\n_\t" + row(2), "1: expected 10 columns separated by tabs, found 9"),
        (tree(0, 1).replace("\t", "  "), "1: expected 10 columns separated by tabs, found 1"),
        (tree(0, 1).replace("\t", ";"), "1: expected 10 columns separated by tabs, found 1"),
        (row(1) + row(2, ""), "2: column 2 is empty"),
        (row(1) + row(2, " "), "2: column 2 is empty"),
        ('"# text = a, b"\n' + tree(0, 1), "1: quoted, as by a spreadsheet"),
        (row(1) + row(3), "2: expected the id 2, found '3'"),
        (row(0) + row(1), "1: expected the id 1, found '0'"),
        (row(1) + row(1), "2: expected the id 2, found '1'; is a blank line missing above?"),
        (row("1-Feb") + row(1) + row(2), "1: expected the id 1, found '1-Feb'"),
        (row("1-2") + row(1) + row("2-3") + row(2) + row(3), "3: expected the id 2, found '2-3'"),
        (row(1) + row("2-3") + row(2), "2: the multiword range runs past the end"),
        (row(1) + row("3.1"), "2: expected the id 2, found '3.1'"),
        (row("0.1"), "1: a sentence with no words"),
        ("# sent_id = 1\n\n# sent_id = 2\n" + tree(0), "1: a sentence with no words"),
        (tree(0) + "# sent_id = 2\n", "3: comments with no sentence after them"),
        (tree(0) + tree(0, 3), "4: the head '3' is not a number from 0 to 2"),
        (tree(0, -1), "2: the head '-1' is not a number"),
        (tree(0, "9" * 5000), "2: the head '999"),
        (tree(0, 2), "2: the heads above this word form a cycle"),
        (tree(0) + tree(2, 3, 1), "3: the heads above this word form a cycle"),
        (tree(*[0] * (MAX_TOKENS + 1)), "1: a sentence of over 10,000 tokens"),
    ],
    ids=lambda value: repr(value[:16]),
)
def test_a_fault_is_told_with_its_line(refusal, text, message):
    assert refusal(text).startswith(message)


def test_a_deep_tree_is_not_a_cycle(read):
    assert read(tree(*range(1025))).heads.tolist() == list(range(1025))


@pytest.mark.parametrize(
    ("text", "has_trees"),
    [
        (tree("_", "_") + tree(2, 0), True),
        (tree(0) + tree(0), True),
        (tree("_", 0), False),
        (tree(0, 0) + tree(0), False),
    ],
)
def test_whether_there_are_trees_to_score(read, text, has_trees):
    assert read(text).has_trees == has_trees


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ("a b\né x\n", r"corpus:2: the words differ from those at .*corpus:2: 'x' for 'd'"),
        ("a b\né\n", "the sentence's end for 'd'"),
        ("a b c\né d\n", "'c' for the sentence's end"),
        ("a b\n", "corpus:1: ends after 1 sentence, but .* has 2"),
    ],
)
def test_a_file_with_other_words_is_refused(read, other, message):
    gold = read("a b\né d\n", format="tokenized")
    check_same_words(gold, read("a b\ne\u0301 d\n", format="tokenized"))
    with pytest.raises(InputError, match=message):
        check_same_words(gold, read(other, format="tokenized"))


def test_known_heads_apply_to_every_sentence_with_their_words(read):
    known = KnownHeads(read(tree("_", 1) + tree(0)))
    assert known.of(read("w1 w2\nw2 w1\nw1 w2", format="tokenized")).tolist() == [NO_HEAD, 1] + [NO_HEAD] * 3 + [1]
    with pytest.raises(InputError, match="corpus:4: no sentence of the text has these words"):
        known.check_all_used()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (tree(0, 0), "corpus:2: a second root"),
        (tree(2, 1), "corpus:1: .* cycle"),
        (tree(2, "_") + tree("_", 1), "corpus:4: the same words have other heads at line 1"),
    ],
)
def test_known_heads_that_no_tree_can_hold_are_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        KnownHeads(read(text))


def official_cases(kind):
    with tarfile.open(real_data(f"conllu-cases/{kind}.tar.gz")) as archive:
        return {case.name: archive.extractfile(case).read() for case in archive if case.isfile() and case.size}


def without_the_graph(content):
    rows = [line.rstrip().split("\t") for line in content.decode().splitlines() if line.strip()]
    rows = [row for row in rows if row[0].startswith("#") or "." not in row[0]]
    return ["\t".join([*row[:8], "_", row[9]] if row[0].isdigit() else row) for row in rows]


def test_official_valid_cases_are_written_back_unchanged(read):
    cases = official_cases("valid")
    assert len(cases) == 8
    for name, content in cases.items():
        treebank = read(content)
        written = written_back(treebank)
        assert list(filter(None, written.split("\n"))) == without_the_graph(content), name
        assert written.count("\n\n") == content.count(b"\n\n"), name


def test_official_invalid_cases_are_refused_or_read_word_for_word(read):
    cases, refused = official_cases("invalid"), set()
    assert len(cases) == 87
    for name, content in cases.items():
        try:
            treebank = read(content)
            written = written_back(treebank)
        except InputError:
            refused.add(name.rpartition("/")[2].removesuffix(".conllu"))
        else:
            assert list(filter(None, written.split("\n"))) == without_the_graph(content), name
    assert {"duplicate-id", "empty-sentence", "extra-field", "invalid-head", "self-cycle-head"} <= refused
    assert not {"multiple-roots", "non-proj", "non-unix-newline", "trailing-tab", "lowercase-postag"} & refused


def test_a_sentence_past_the_limit_is_refused_before_its_end(tmp_path):
    batches = repeat(tree(*[0] * 1000).strip().encode() + b"\n", 1000)
    with pytest.raises(InputError, match=":1: a sentence of over 10,000 tokens"):
        next(conllu.read(tmp_path, batches))
    assert len(list(batches)) > 800
