import pytest

from lateen.data.curricula import Trees
from lateen.data.errors import InputError
from lateen.data.formats import read_treebank
from lateen.data.reading import Reading


def trees_of(folder, *sentences, max_length=3):
    blocks = [
        "".join(f"{n}\t{'.' if tag == 'PUNCT' else 'w'}\t_\t{tag}\t_\t_\t{head}\t_\t_\t_\n" for n, (tag, head) in rows)
        for rows in (enumerate(map(str.split, sentence.split(", ")), 1) for sentence in sentences)
    ]
    (folder / "trees.conllu").write_text("\n".join(blocks) + "\n")
    treebank = read_treebank(folder / "trees.conllu")
    return Trees.of(treebank, Reading.suited_to(treebank), max_length)


def test_only_short_sentences_with_one_whole_tree_are_kept(tmp_path):
    trees = trees_of(
        tmp_path,
        "NOUN 2, PUNCT 0, VERB 2",
        "NOUN 2, PUNCT 3, VERB 0, PUNCT 3",
        "NOUN _, VERB 0",
        "DET 2, NOUN 3, VERB 0, ADV 3",
        "PUNCT 0",
        "ADV 0",
    )
    assert [trees.names[tag] for tag in trees.tags] == ["NOUN", "VERB", "ADV"]
    assert (trees.heads.tolist(), trees.lengths.tolist()) == ([2, 0, 0], [2, 1])
    assert (trees.corpus().known_heads == -1).all()


def test_a_text_without_trees_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"trees.conllu:1: this needs gold trees"):
        trees_of(tmp_path, "NOUN _, VERB _")
