import json

import numpy as np
import pytest
from click.testing import CliRunner
from udtools import udeval

from lateen.data.column import Column
from lateen.data.files import SAMPLE
from lateen.data.formats import conllu, read_treebank
from lateen.workflows.cli import main


def test_the_conll_scores_are_udevals(tmp_path):
    gold, rng = read_treebank(SAMPLE), np.random.default_rng(0)
    roots = np.repeat([sentence.heads.index("0") + 1 for sentence in gold.sentences], gold.lengths)
    heads = np.where((rng.random(len(roots)) < 0.3) & (gold.heads > 0), roots, gold.heads)
    labels = Column.of(rng.choice([label, f"{label}:x", "dep"]) for label in gold.column("labels").strings())
    (parsed := tmp_path / "parsed.conllu").write_bytes(conllu.write(conllu.with_trees(gold, heads, labels)))
    ours = json.loads(CliRunner().invoke(main, ["score", str(SAMPLE), str(parsed), "--json", "--lengths", "7"]).output)
    theirs = udeval.evaluate(*(udeval.load_conllu_file(str(path)) for path in (SAMPLE, parsed)))
    assert (ours["conll18_uas"], ours["conll18_las"]) == pytest.approx([100 * theirs[n].f1 for n in ("UAS", "LAS")])
    assert ours["conll18_las"] < ours["conll18_uas"] < 100
    assert [name for name in ours if "up_to" in name] == ["directed_up_to_7"]
