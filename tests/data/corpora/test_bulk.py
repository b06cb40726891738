"""Reading and writing many sentences at once gives what one at a time would, wherever the text is cut."""

import random
from collections import Counter

import numpy as np
import pytest

from lateen.data import formats
from lateen.data.arrays import offsets_of
from lateen.data.column import Column
from lateen.data.formats import conllu, read_parts, read_treebank
from lateen.data.formats.conllu import reader, spans, writer
from lateen.data.sentence import Sentence
from lateen.data.text_files import lines
from lateen.data.treebank import Treebank
from support import sample_text, write_sample

ROW = "{}\t{}\t_\tX\t_\t_\t{}\tdep\t_\t_\n".format
NOTED = f"# a\n{ROW(1, 'é', 0)}# between\n{ROW('2-3', 'bc', '_')}{ROW(2, 'b', 1)}{ROW(3, 'c', 1)}# after\n\n"


@pytest.fixture(params=[1, 150, 4000])
def small_bites(request, monkeypatch):
    monkeypatch.setattr(lines, "_BATCH", request.param)
    monkeypatch.setattr(reader, "_BYTES_AT_ONCE", request.param)
    monkeypatch.setattr(writer, "_SENTENCES_AT_ONCE", 3)


def test_a_file_comes_back_whole_with_its_line_numbers(read, small_bites):
    clean = (sample_text(4) + NOTED) * 3
    untidy = clean.replace("\n\n", "\u3000\n \n\t\n").replace("# a\n", "# a\n\n").rstrip()
    treebank = read(untidy)
    assert conllu.write(treebank).decode() == clean
    tokens = [number for number, line in enumerate(untidy.split("\n"), 1) if line.partition("\t")[0].isdecimal()]
    assert [number for sentence in treebank.sentences for number in sentence.line_numbers] == tokens


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (ROW(2, "a", 0), "expected the id 1"),
        (ROW(1, "\u3000\xa0", 0), "column 2 is empty"),
        (ROW(1, "a", 7), "the head '7'"),
        ("# sent_id = 1\n\n# sent_id = 2\n" + ROW(1, "a", 0), "a sentence with no words"),
        ("# the end\n", "comments with no sentence"),
    ],
)
def test_a_late_fault_is_told_with_its_line(refusal, small_bites, fault, cause):
    before = sample_text(9)
    assert refusal(before + fault).startswith(f"{len(before.splitlines()) + 1}: {cause}")


def test_every_space_is_trimmed_and_is_no_form(read, refusal):
    for space in (chr(code) for code in range(0x3001) if chr(code).isspace() and chr(code) not in "\t\n\r"):
        assert conllu.write(read(ROW(1, "a", 0).replace("\n", f"{space}\n"))).decode() == ROW(1, "a", 0) + "\n"
        assert refusal(ROW(1, space, 0), format="conllu").startswith("1: column 2 is empty")


def test_parts_hold_every_sentence_once_and_none_is_short(tmp_path, monkeypatch, small_bites):
    monkeypatch.setattr(formats, "_TOKENS_IN_A_PART", 100)
    monkeypatch.setattr(formats, "_TOKENS_IN_THE_LAST", 40)
    for sentences in range(16, 24, 3):
        parts = list(read_parts(path := write_sample(tmp_path / "text", sentences)))
        assert b"".join(map(conllu.write, parts)) == path.read_bytes()
        assert len(parts) > 1 and all(part.offsets[-2] < 100 <= part.offsets[-1] for part in parts[:-1])
        assert 40 - read_treebank(path).lengths.max() < parts[-1].offsets[-1] < 140


@pytest.mark.parametrize("multiplier", [spans._MULTIPLIER, np.uint64(0)], ids=["hashed", "all in one slot"])
def test_stretches_of_text_become_their_strings(monkeypatch, multiplier):
    monkeypatch.setattr(spans, "_MULTIPLIER", multiplier)
    rng = random.Random(0)
    strings = ["a" * rng.choice([0, 6, 7, 15, 31, 300]) + rng.choice("ab é語😀") for _ in range(2000)]
    offsets = offsets_of([len(string.encode()) for string in strings])
    column = spans.column_of("".join(strings).encode(), offsets[:-1], offsets[1:])
    assert column.strings() == strings
    assert not multiplier or len(column.names) < 200


def test_a_column_acts_as_its_strings_do():
    rng = random.Random(0)
    first, second = ([str(rng.randrange(size)) for _ in range(400)] for size in (120, 90))
    chosen = np.array([rng.random() < 0.5 for _ in first])
    ours, theirs = (Column(one.names, one.numbers.astype(np.int8)) for one in map(Column.of, (first, second)))
    assert ours.where(chosen, theirs).strings() == np.where(chosen, first, second).tolist()
    assert ours.where(chosen, theirs).counts() == Counter(np.where(chosen, first, second).tolist())
    assert Column.combined("{}+{}".format, ours, theirs).strings() == list(map("{}+{}".format, first, second))
    assert ours.take(chosen).names == sorted(set(np.array(first)[chosen]))
    joined = Column.joined([ours, theirs])
    assert (joined.strings(), joined.names) == (first + second, sorted({*first, *second}))


def test_sentences_are_taken_joined_and_rebuilt_without_loss(read, tmp_path):
    treebank = read(sample_text(2) + NOTED)
    mixed = Treebank.joined([treebank.take([-1, 0]), Treebank.of([Sentence.of(tmp_path, [9], ())]), treebank.take([])])
    assert mixed.sentences[:2] == [treebank.sentence(2), treebank.sentence(0)]
    assert mixed.sentences_with(mixed.column("forms").test("b".__eq__)).tolist() == [True, False, False]
    assert str(mixed.sentence(2).error(0, "empty")) == f"{tmp_path}:9: empty"
    assert conllu.write(Treebank.of(treebank.sentences)).decode() == sample_text(2) + NOTED
