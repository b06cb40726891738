import re

import numpy as np
import pytest

from lateen.data.alignment import Bitext, read_bitext
from lateen.data.alignment.slips import slips
from lateen.data.errors import InputError
from support import real_data

RANDOM = np.random.default_rng(0)
LENGTHS = RANDOM.integers(3, 30, 400)
SOURCE = ["word " * length for length in LENGTHS]
TARGET = ["Wort " * round(length * RANDOM.lognormal(0, 0.15)) for length in LENGTHS]


@pytest.fixture
def read(tmp_path):
    def read(source, target):
        for name, lines in ("s", source), ("t", target):
            (tmp_path / name).write_text("\n".join(lines))
        return read_bitext(tmp_path / "s", tmp_path / "t")

    return read


@pytest.mark.parametrize(("start", "end"), [(200, 400), (100, 160), (20, 400)])
def test_nothing_is_learned_from_the_pairs_after_a_slip(read, caplog, start, end):
    bitext = Bitext.of(*read(SOURCE, [*TARGET[:start], *TARGET[start + 1 : end], "ein Satz zuviel", *TARGET[end:]]))
    dropped = np.flatnonzero(bitext.target.lengths == 0)
    assert [dropped[0], dropped[-1] + 1, len(dropped)] == pytest.approx([start, end, end - start], abs=3)
    assert re.search(rf"s:{dropped[0] + 1}: from about here .* do not match those from .*t:", caplog.text)


def test_sides_in_step_or_with_lengths_that_show_nothing_are_kept(read, caplog):
    by_length = zip(*sorted(zip(SOURCE, TARGET, strict=True), key=lambda pair: pair[0]), strict=True)
    glossary = [[*side, *("a" * size for size in RANDOM.integers(2, 15, 200))] for side in (SOURCE, TARGET)]
    for sides in (SOURCE, TARGET), (["a b c d"] * 300, ["e f g h i"] * 300), by_length, glossary:
        assert Bitext.of(*read(*sides)).target.lengths.all()
    assert not caplog.messages


def test_sides_that_never_match_are_refused_or_doubted(read, caplog):
    with pytest.raises(InputError, match="s:1: from about here to the end"):
        Bitext.of(*read(SOURCE, ["Die erste Zeile hier", *TARGET[:-1]]))
    with pytest.raises(InputError, match=r"different numbers of sentences: .* they part near .*s:(19|20)\d"):
        read(SOURCE, TARGET[:200] + TARGET[201:])
    Bitext.of(*read(SOURCE, TARGET[::-1]))
    assert "is it their translation?" in caplog.text


def test_real_translations_are_in_step():
    for names in ("pud/en.conllu.gz", "donors/th.conllu.gz"), ("bitext/dev.en.gz", "bitext/dev.de.gz"):
        assert not slips(*read_bitext(*map(real_data, names)))
