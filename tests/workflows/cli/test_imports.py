"""A verb starts quickly, because it imports only what it uses."""

import pytest

from support import lateen, write_sample

HEAVY = {"luigi", "numba", "pandas"}


@pytest.mark.parametrize(
    ("arguments", "unused"),
    [("--help", HEAVY | {"numpy"}), ("parse --help", HEAVY), ("score gold gold", HEAVY), ("show gold", HEAVY)],
)
def test_a_verb_leaves_other_libraries_alone(tmp_path, arguments, unused):
    write_sample(tmp_path / "gold", 3)
    done = lateen(*arguments.split(), cwd=tmp_path, env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    assert "click" in imported and not imported & unused
