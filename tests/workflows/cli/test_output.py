"""Standard output is whole and in UTF-8, or the command fails in a line."""

import resource
import subprocess

import pytest

from support import BIN, lateen, write_sample


@pytest.mark.parametrize("unbuffered", ["1", ""])
def test_output_that_is_cut_short_is_an_error(tmp_path, unbuffered):
    with (tmp_path / "out").open("wb") as out:
        done = subprocess.run(
            [BIN / "lateen", "prior"],
            stdout=out,
            stderr=subprocess.PIPE,
            text=True,
            env={"PYTHONUNBUFFERED": unbuffered, "PYTHONDONTWRITEBYTECODE": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
        )
    assert (done.returncode, done.stderr) == (1, "standard output: File too large; the output is cut short\n")


def test_trees_are_drawn_whatever_the_encoding_of_the_pipe(tmp_path):
    write_sample(tmp_path / "gold", 1)
    assert "─" in lateen("show", "gold", cwd=tmp_path, env={"PYTHONIOENCODING": "cp1252"}, encoding="utf-8").stdout
