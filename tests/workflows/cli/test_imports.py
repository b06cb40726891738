"""A verb starts quickly, because it imports only what it uses."""

import signal
from functools import partial

import pytest

from support import lateen, luigi, write_sample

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


def test_ctrl_c_just_ends_a_command_that_is_importing(tmp_path):
    (tmp_path / "click.py").write_text("import signal; signal.raise_signal(signal.SIGINT)")
    as_in_a_terminal = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    done = lateen("--help", cwd=tmp_path, check=False, env={"PYTHONPATH": str(tmp_path)}, preexec_fn=as_in_a_terminal)
    assert (done.returncode, done.stderr) == (-signal.SIGINT, "")


def test_kernels_that_may_not_be_compiled_are_refused_in_a_line(tmp_path):
    (tmp_path / "m").write_text("0 1\n2 0\n")
    done = luigi("Permute", "--problem", "m", cwd=tmp_path, check=False, env={"NUMBA_DISABLE_JIT": "1"})
    assert done.returncode == 1 and "Traceback" not in done.stderr and "NUMBA_DISABLE_JIT is set" in done.stderr
