"""Seeded properties: no input crashes a reader, and what is read loses nothing."""

import random
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lateen.data.errors import InputError
from lateen.data.formats import FORMATS, conllu, read_treebank, tagged, text
from lateen.data.formats.tokens import visible
from lateen.data.reading import Reading
from lateen.data.treebank import Treebank, composed
from support import sample_text

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)

SEEDS = [
    sample_text(2),
    "1-2\tab\t_\t_\t_\t_\t_\t_\t_\t_\n1\ta\t_\tX\t_\t_\t0\troot\t_\t_\n1.1\te\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "2\t.\t_\tPUNCT\t_\t_\t1\tpunct\t_\t_\n",
    'word\ttag\nThe\tDT\n""""\t``\n\n#\t#\n',
    "a DT 2\ndog NN 0\n. . 2\n",
    "The/DT dog/NN ./.\nIt/PRP ran/VBD\n",
    "The_DT dog_NN ._.\n",
    '<doc id="1">\n<s>\nA\tDT\ta\ndog\tNN\tdog\n<g/>\n.\t.\t.\n</s>\n</doc>\n',
    "# global.columns = ID FORM NE MISC\n1\ta\tB\tEntity=(e1-x-2\n1.1\t_\t_\tEntity=e1)(e2\n2\tb\t_\tEntity=e2)\n",
    "( (S (NP (DT The) (NN dog))\n (VP (VBD ran) (-NONE- *)) (. .)))\n",
    'A Title\nDr. Who said "go on." It went (far)... 他来了。好！\n\nthe end , at last .\n',
    "\\ref 1\n\\tx Dogs    ran.\n\\mb dog -s  run\n\\ge dog -PL run.PST\n\\ps n -sfx v\n\\ft They ran.\n",
]
PIECES = [
    *(piece.encode() for piece in "\t\n\r #_/().,-\"'019aÉ。\ufeff\u200b\u0301\x85\xa0\u2028\x1c²٣😀"),
    *(b"\n\n", b"\t\t", b"\0", b"\xff", b"1-2", b"0.1", b""),
]


def mutated(rng, format):
    start = {"penn": "(", "vertical": "<", "interlinear": "\\"}.get(format, "") if rng.random() < 0.5 else ""
    content = bytearray(rng.choice([seed for seed in SEEDS if seed.startswith(start)]).encode())
    for _ in range(rng.randint(1, 4)):
        start = rng.randrange(len(content) + 1)
        copied = content[rng.randrange(start + 1) :][: rng.randrange(30)]
        content[start : start + rng.choice([0, 0, 1, 1, 5, 60])] = rng.choice([*PIECES, copied])
    return content


@pytest.mark.parametrize("format", FORMATS)
def test_a_damaged_file_is_refused_in_a_line_or_survives_a_round_trip(tmp_path, format):
    rng, path, outcomes = random.Random(format), tmp_path / "corpus", set()
    for _ in range(600 if format == "auto" else 150):
        path.write_bytes(content := mutated(rng, format))
        try:
            treebank = read_treebank(path, format, marks=rng.choice([None, None, ".,", ""]))
            corpus = Reading.suited_to(treebank).corpus(treebank, treebank.heads)
        except InputError as error:
            assert len(str(error).splitlines()) == 1, content
            assert str(error).removeprefix(f"{path}:").partition(":")[0].isdecimal(), content
            outcomes.add("refused")
            continue
        assert len(corpus) == len(treebank) and corpus.offsets[-1] == len(corpus.words)
        path.write_bytes(conllu.write(treebank))
        again = read_treebank(path)
        assert (again.forms, again.upos, again.xpos) == (treebank.forms, treebank.upos, treebank.xpos), content
        assert again.offsets.tolist() == treebank.offsets.tolist(), content
        outcomes.add("read")
    assert outcomes == {"read", "refused"}


prose = st.lists(st.one_of(st.sampled_from([*" \n.!?\"'()。A", "\n\n", "the", ". "]), st.characters(codec="utf-8")))


@seeded
@given(prose.map("".join), st.sampled_from([None, "", ".'"]))
def test_running_text_keeps_every_visible_character_and_space(content, marks):
    sentences = list(text.read_running(Path(), enumerate(content.split("\n"), 1), marks))
    forms = Treebank.of(sentences).forms
    assert "".join(forms) == "".join(composed(visible(content)).split())
    assert all(form.split() == [form] for form in forms)
    for sentence in sentences:
        spaces = ["" if misc == "SpaceAfter=No" else " " for misc in sentence.misc]
        assert "# text = " + "".join(map(str.__add__, sentence.forms, spaces)).strip() == sentence.comments[0]


word = st.text(st.characters(categories=["L", "M", "N", "P", "S"], exclude_characters='"'), min_size=1, max_size=4)


@seeded
@given(st.lists(st.lists(st.tuples(word, st.sampled_from(["NN", ".", "#"])), min_size=1, max_size=4), max_size=3))
def test_any_words_are_read_back_from_the_tagged_formats(sentences):
    sentences = [[("A", "DT"), ("dog", "NN")] * 9, *sentences]
    slashed = [" ".join(map("/".join, sentence)) for sentence in sentences]
    columns = [line for sentence in sentences for line in [*map("\t".join, sentence), ""]]
    for reader, lines in (tagged.read_slashed, slashed), (tagged.read_columns, columns):
        assert [list(zip(s.forms, s.xpos, strict=True)) for s in reader(Path(), enumerate(lines, 1))] == sentences
