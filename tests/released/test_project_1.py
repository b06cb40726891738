"""project-1.tar.gz is a folder in which 0.2.0 ran EM on six sentences of the sample. Unpacking it moves the project."""

import tarfile
from pathlib import Path

from lateen.workflows.stages import Store
from lateen.workflows.stages.store.runs import kept_runs
from lateen.workflows.ui.pages import live_page
from support import lateen, luigi


def test_its_run_and_stages_open_and_are_kept_until_the_command_is_given_again(tmp_path):
    with tarfile.open(Path(__file__).with_name("project-1.tar.gz")) as archive:
        archive.extractall(tmp_path, filter="data")
    status = lateen("status", cwd=tmp_path).stdout
    assert status.startswith("runs/em: EM, finished") and "4 stages: 4 done" in status
    assert "Nothing to remove" in lateen("gc", "--yes", cwd=tmp_path).stdout
    (run,) = kept_runs(store := Store(tmp_path / ".lateen"))
    learned = next(key for key, label in run.tasks.items() if label == "soft EM")
    assert store.value(learned).model.name == "dmv" and "soft EM" in live_page(run)

    again = luigi("EM", "--corpus", "corpus.conllu", "--model", "dmv", "--iterations", 2, cwd=tmp_path)
    assert "0 cached" in again.stderr and "kept as" not in again.stderr
    assert "which was replaced" in lateen("gc", "--dry-run", cwd=tmp_path).stdout
