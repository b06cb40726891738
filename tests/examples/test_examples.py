import shutil

import pytest

from lateen.data import records
from lateen.data.grammar.prior import UNIVERSAL
from support import CHECKOUT, luigi, scores_in, write_sample


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_editing_a_transform_or_a_prior_reruns_what_depends_on_it(tmp_path):
    module = tmp_path / "own_network.py"
    shutil.copy(CHECKOUT / "examples" / module.name, module)
    shutil.copy(UNIVERSAL, tmp_path / "my.prior")
    write_sample(tmp_path / "train.conllu", 30)

    def new_stages():
        before = set(tmp_path.glob(".lateen/stages/*.npz"))
        options = "--corpus", "train.conllu", "--prior", "my.prior", "--rounds", 1
        luigi("Pruning", *options, module=module.stem, cwd=tmp_path)
        made = set(tmp_path.glob(".lateen/stages/*.npz")) - before
        return " ".join(file.with_suffix(".json").read_text() for file in made)

    assert '"symmetrize"' in new_stages()
    assert "round 1 / prune" in (tmp_path / "runs/pruning/report.html").read_text()

    edit(module, "share * totals", "share * totals / 2")
    redone = new_stages()
    assert '"prune"' in redone and '"parse"' in redone
    assert '"symmetrize"' not in redone and '"ablate"' not in redone

    with (tmp_path / "my.prior").open("a") as prior:
        prior.write("root NOUN x 0.5\n")
    assert '"symmetrize"' in new_stages()


def test_fork_join_clusters_better_than_as_many_restarts(tmp_path):
    example = CHECKOUT / "examples/clustering.py"
    assert len(example.read_text().splitlines()) < 80
    shutil.copy(example, tmp_path)
    luigi("Cluster", "--levels", 3, module="clustering", cwd=tmp_path)
    scores = scores_in(tmp_path / "runs/cluster")
    assert scores["fork/join"]["bits"] < scores["restarts"]["bits"]
    counts, _ = records.load_with_notes(tmp_path / "runs/cluster/clusters.npz")
    assert counts.shape[1] == 10
    assert counts[-1].sum() == pytest.approx(512)
    assert "level 3 / iterative join" in (tmp_path / "runs/cluster/report.html").read_text()
