from contextlib import chdir

import pytest
from click.testing import CliRunner

from lateen.data import records
from lateen.data.grammar import Counts, Grammar
from lateen.data.parser import Pipeline
from lateen.data.permutation.reorderer import Reorderer
from lateen.data.reading import Reading
from lateen.workflows.cli import main
from support import blinded, corpus_of, lateen, sample_text, write_sample


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("show")
    write_sample(folder / "gold.conllu", 5)
    (folder / "blind.conllu").write_text(blinded(sample_text(5)))
    (folder / "wrong.conllu").write_text(sample_text(5).replace("\t3\tdet", "\t2\tdet", 1))
    categories = corpus_of(folder / "gold.conllu").categories
    counts, number = Counts.empty(categories), categories.names.index
    counts.root[1, number("VERB")] = 2
    counts.child[number("NOUN"), 0, 0, [number("DET"), number("ADJ")], 0] = 3, 1
    counts.child[number("ADP"), 1, 0, number("NOUN"), 0] = 3e-6
    records.save(Grammar([Counts.empty(categories), counts], Reading()), folder / "grammar.npz")
    records.save([1], folder / "list.npz")
    records.save(Pipeline(None, None, None, None, None), folder / "parser.npz")
    records.save(Reorderer(None, [], None, 1), folder / "reorderer.npz")
    return folder


def show(folder, arguments):
    with chdir(folder):
        return CliRunner().invoke(main, ["show", *arguments.split()])


def test_rules_come_most_used_first(folder):
    rules = [line.split() for line in show(folder, "grammar.npz --member 2").stdout.splitlines()[2:]]
    det, adj = ["DET", "before", "NOUN", "3.0", "0.750"], ["ADJ", "before", "NOUN", "1.0", "0.250"]
    assert rules == [det, ["VERB", "root", "2.0", "1.000"], adj]
    lines = show(folder, "grammar.npz --member 2 --head NOUN --top 2").stdout.splitlines()
    assert [line.split() for line in lines[2:]] == [det, adj]


def test_an_ensemble_shows_the_mean_of_its_members(folder):
    title, _, first, *_ = show(folder, "grammar.npz").stdout.splitlines()
    assert title.endswith("the mean of members 1, 2 of 2")
    assert first.split() == ["DET", "before", "NOUN", "1.5", "0.750"]


def test_a_grammar_is_known_under_any_name(folder):
    (folder / "model").write_bytes((folder / "grammar.npz").read_bytes())
    assert "DET    before  NOUN" in show(folder, "model --member 2").stdout


def test_trees_from_a_pipe_with_their_mistakes(folder):
    text = lateen("show", "--gold", "gold.conllu", cwd=folder, input=(folder / "wrong.conllu").read_text()).stdout
    assert text.count("Sentence") == 3
    (mistake,) = (line.split() for line in text.splitlines() if "gold head" in line)
    assert mistake[1:] == ["1", "The", "DET", "det", "gold", "head", "3"]
    assert show(folder, "gold.conllu --sentence 5 --top 9").stdout.count("Sentence") == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing.npz", "missing.npz: No such file"),
        ("list.npz", "holds a list"),
        ("parser.npz", "pipe `lateen parse` into"),
        ("reorderer.npz", "`lateen reorder` applies it"),
        ("grammar.npz --member 3", "has only 2"),
        ("grammar.npz --head noun", "not among the categories"),
        ("grammar.npz --sentence 1", "are for trees"),
        ("gold.conllu --head NOUN", "are for a grammar"),
        ("gold.conllu --sentence 6", "has only 5"),
        ("blind.conllu", "no trees here"),
    ],
)
def test_refusals(folder, arguments, message):
    done = show(folder, arguments)
    assert done.exit_code == 1
    assert message in done.output
