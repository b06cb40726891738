"""The `--out` folder: one run's files at a time, and nothing of the user's lost."""

import json
from itertools import count
from pathlib import Path

import pytest

from lateen.data.errors import InputError
from lateen.workflows.stages.store.out_folder import OutFolder

OLD = {"parsed.conllu": b"old", "old only.txt": b"old"}
NEW = {"parsed.conllu": b"new", "new only.txt": b"new"}


def visible(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.name[0] != "."}


def test_a_new_run_replaces_the_old_and_spares_the_users_files(tmp_path):
    out = OutFolder(tmp_path)
    out.publish("old", "summary", OLD)
    (tmp_path / "notes.txt").write_text("mine")
    (tmp_path / "new only.txt").write_text("also mine")
    (tmp_path / "parsed.conllu").write_text("corrected")
    assert out.summary_of("old") is None
    out.publish("new", "summary", NEW)
    kept = {"notes.txt": b"mine", "new only.txt.kept-1": b"also mine", "parsed.conllu.kept-1": b"corrected"}
    assert visible(tmp_path) == NEW | kept
    assert out.summary_of("new") == "summary" and out.summary_of("old") is None


def test_a_stop_at_any_step_leaves_files_of_one_run_and_is_mended(tmp_path, monkeypatch):
    def failing(action):
        def act(*arguments, **options):
            if next(steps) >= fuse:
                raise KeyboardInterrupt
            return action(*arguments, **options)

        return act

    for fuse in count():
        out, steps = OutFolder(tmp_path / str(fuse)), count()
        out.publish("old", "summary", OLD)
        with monkeypatch.context() as patch:
            for name in "replace", "rename", "unlink":
                patch.setattr(Path, name, failing(getattr(Path, name)))
            try:
                out.publish("new", "summary", NEW)
                break
            except KeyboardInterrupt:
                pass
        assert len(set(visible(out.folder).values())) == 1 and "parsed.conllu" in visible(out.folder)
        for key, files in ("old", OLD), ("new", NEW):
            assert out.summary_of(key) is None or visible(out.folder) == files
        out.publish("third", "summary", {"third.txt": b"3"})
        assert {file.name for file in out.folder.iterdir()} <= {"third.txt", ".lateen-run.json", ".lateen-lock"}
    assert fuse >= 6


@pytest.mark.parametrize("listing", ["", "[]", '{"files": 3}', '{"key": "old"}'])
def test_a_damaged_list_means_no_results(tmp_path, listing):
    (tmp_path / ".lateen-run.json").write_text(listing)
    assert OutFolder(tmp_path).summary_of("old") is None


def test_the_list_reaches_nothing_outside_the_folder(tmp_path):
    out = OutFolder(tmp_path / "out")
    out.publish("old", "summary", OLD)
    (tmp_path / "outside").write_bytes(b"old")
    listing = json.loads((file := out.folder / ".lateen-run.json").read_text())
    listing["files"]["../outside"] = listing["files"]["parsed.conllu"]
    file.write_text(json.dumps(listing))
    out.publish("new", "summary", NEW)
    assert (tmp_path / "outside").exists()


def test_inputs_are_spared_through_links_too(tmp_path):
    out = OutFolder(tmp_path / "out")
    out.publish("old", "summary", OLD)
    (tmp_path / "link in").symlink_to(out.folder / "parsed.conllu")
    (out.folder / "new only.txt").symlink_to(tmp_path / "corpus")
    for path in out.folder, out.folder / "old only.txt", tmp_path / "link in", out.folder / "new only.txt":
        with pytest.raises(InputError, match="would overwrite this input"):
            out.refuse_overwriting([path], NEW)
    out.refuse_overwriting([out.folder / "corpus"], NEW)
