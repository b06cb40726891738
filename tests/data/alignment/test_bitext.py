import gzip

import pytest

from lateen.data.alignment import MAX_ALIGNED, Bitext, read_bitext, read_links
from lateen.data.alignment.bitext import sound_heads
from lateen.data.errors import InputError


def conllu(*heads):
    return "".join(f"{k}\tw{k}\t_\tX\t_\t_\t{head}\t_\t_\t_\n" for k, head in enumerate(heads, 1)) + "\n"


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return tmp_path / name

    return write


@pytest.fixture
def sides(write):
    return read_bitext(write("s", "a b c\n\nd e f g\n"), write("t", "x y z\nu v w\nq r s t\n"))


def test_a_blank_line_keeps_its_place_and_empties_its_pair(sides):
    assert [len(sentence.forms) for sentence in sides[0].sentences] == [3, 0, 4]
    bitext = Bitext.of(*sides)
    assert bitext.source.lengths.tolist() == bitext.target.lengths.tolist() == [3, 0, 4]


def test_lines_are_split_at_spaces_alone(write):
    source, _ = read_bitext(*[write("s", "Yes. It is, Dr. No.\nIt's late.\n")] * 2)
    assert [sentence.forms for sentence in source.sentences] == [("Yes.", "It", "is,", "Dr.", "No."), ("It's", "late.")]


def test_short_phrases_are_sentences(write):
    assert len(read_bitext(write("s", "das Haus\nein Buch\n"), write("t", "the house\na book\n"))[0]) == 2


def test_links_may_end_before_the_empty_pairs_at_the_end(write):
    assert read_links(write("l", "0-0\n"), *read_bitext(*[write("s", "a b c d\n\n")] * 2)).text() == "0-0\n\n"


def test_files_as_people_save_them(write):
    saved = gzip.compress("\ufeffA  b c \r\n \r\nd e f\r\n\r\n\r\n".encode())
    source, target = read_bitext(write("s", saved), write("t", "a b c\n\nd e f"))
    bitext = Bitext.of(source, target)
    assert len(bitext) == 3
    assert bitext.source.vocabulary == bitext.target.vocabulary


def test_a_conllu_sentence_with_only_comments_is_empty(write):
    text = f"# newdoc\n\n# sent_id = 1\n\n{conllu(0)}# sent_id = 2\n\n# sent_id = 3\n{conllu(2, 0)}"
    source, _ = read_bitext(write("s", text), write("t", "a b c\nd e f\ng h i\n"))
    assert [len(sentence.forms) for sentence in source.sentences] == [1, 0, 2]


def test_unequal_sides_are_refused(write):
    with pytest.raises(InputError, match=r"different numbers of sentences: .*s has 2 and .*t has 1"):
        read_bitext(write("s", "a b c\nd e f\n"), write("t", conllu(0)))


def test_a_pair_that_is_too_long_is_emptied(write):
    long = "a " * (MAX_ALIGNED + 1) + "\n"
    assert Bitext.of(*read_bitext(*[write("s", long + "a b c")] * 2)).target.lengths.tolist() == [0, 3]
    with pytest.raises(InputError, match="no pair has"):
        Bitext.of(*read_bitext(*[write("s", long)] * 2))


def test_a_cycle_or_a_gap_costs_only_its_own_sentence(write):
    source, _ = read_bitext(*[write("s", conllu(2, 1, 0) + conllu(0, 0, 1) + conllu("_", 0))] * 2)
    assert sound_heads(source).tolist() == [-1, -1, -1, 0, 0, 1, -1, -1]


def test_links_are_sorted_and_distinct_and_may_be_possible(write, sides):
    links = read_links(write("l", "2-2 0?1 0-0 0-0\r\n0-0\r\n3p3 1-1-P 1-1-S 2-0-P \r\n\r\n"), *sides)
    assert links.text() == "0-0 0?1 2-2\n\n1-1 2?0 3?3\n"
    assert links.of_pair(0) == [(0, 0), (0, 1), (2, 2)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0-0\n\n", "2 lines of links, but the text has 3"),
        ("3-0\n\n\n", "l:1: .*outside"),
        ("\n\n1:1\n", "l:3: expected"),
    ],
)
def test_bad_links_are_refused(write, sides, text, message):
    with pytest.raises(InputError, match=message):
        read_links(write("l", text), *sides)
