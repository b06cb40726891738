"""Faults of the machine, with real processes. With CI set, a run is killed thirty times over."""

import os
import random
import shutil
import signal
import subprocess
import time

import pytest

import support

LONG = bool(os.environ.get("CI"))
GIFJ = ("--module", "lateen.workflows", "GIFJ", "--corpus", "corpus.conllu", "--levels", 3, "--local-scheduler")
TOY = f"{support.BIN}/luigi --module toy Toy --local-scheduler"


def with_own_mounts(desk, script):
    """Run a shell script whose mounts no other process sees. Unlike permissions, they bind root too."""
    unshare = ["unshare", "--map-root-user", "--mount"]
    if not shutil.which("unshare") or subprocess.run([*unshare, "true"], capture_output=True).returncode:
        pytest.skip("this system gives no private mounts")
    env = os.environ | desk.env | {"LATEEN_STORE": ""}
    return subprocess.run([*unshare, "sh", "-ec", script], cwd=desk.folder, env=env, capture_output=True, text=True)


def read_only(folder):
    return f"mount --bind '{folder}' '{folder}'; mount -o remount,bind,ro '{folder}'"


def test_a_run_that_is_killed_again_and_again_gives_the_trees_of_an_undisturbed_one(desk, gifj):
    def results():
        return len(list((desk / ".lateen/stages").glob("?" * 24 + ".npz")))

    def check_trees():
        assert (desk / "runs/gifj/parsed.conllu").read_bytes() == (gifj / "runs/gifj/parsed.conllu").read_bytes()

    shutil.copy(gifj / "corpus.conllu", desk.folder)
    chance, kills = random.Random(0), 0
    while kills < (30 if LONG else 1):
        run = desk.start("luigi", *GIFJ, "--workers", chance.choice([1, 2]))
        if "to run" in (line := run.stdout.readline()) and " 0 to run" not in line:
            before = results()
            desk.wait_for(lambda: results() > before or run.poll() is not None, 0.005)  # noqa: B023
        time.sleep(chance.uniform(0, 1 if " 0 to run" in line else 0.06))
        if run.poll() is None:
            chance.choice([os.killpg, os.kill])(run.pid, signal.SIGKILL)  # The second leaves its workers running.
        output, _ = run.communicate()
        assert run.returncode in (0, -signal.SIGKILL) and "Traceback" not in output, output
        kills += run.returncode != 0
        if run.returncode == 0:
            check_trees()
            shutil.rmtree(desk / ".lateen"), shutil.rmtree(desk / "runs")
    assert "damaged" not in desk.finish(desk.start("luigi", *GIFJ))
    check_trees()


def test_damaged_count_files_are_noticed_and_computed_again(desk, undisturbed):
    shutil.copytree(undisturbed / ".lateen", desk / ".lateen")
    for number, file in enumerate(sorted((desk / ".lateen/stages").glob("*.npz"))):
        data = file.read_bytes()
        numbers = data.index(b"\x93NUMPY") + 128
        file.write_bytes(data[:numbers] + (b"" if number % 2 else b"altered!" + data[numbers + 8 :]))
    (file.with_suffix(".json")).write_text("{")
    assert desk.run().stderr.count("damaged or altered; computing") == 4
    assert desk.answer() == undisturbed.answer()


def test_a_full_disk_ends_in_a_short_message_and_the_run_resumes_once_there_is_room(desk):
    (desk / "numbers.txt").write_text("1 " * 10_000)
    done = with_own_mounts(
        desk,
        f"""mkdir disk; mount -t tmpfs -o size=330k none disk
        {TOY} --store disk --out disk/out 2> first.log || echo exit $?
        find disk -name '*tmp'; mount -o remount,size=2m disk
        {TOY} --store disk --out disk/out""",
    )
    first = (desk / "first.log").read_text()
    assert ".npz: No space left on device" in first and "Traceback" not in first
    assert done.stdout.startswith("exit 30\nToy: ") and "2 cached, 2 to run" in done.stderr
    assert desk.work().count("jiggle 0") == 1


def test_a_read_only_store_is_refused_but_can_be_listed(desk, undisturbed):
    shutil.copytree(undisturbed / ".lateen", desk / ".lateen")
    done = with_own_mounts(desk, f"{read_only(desk / '.lateen')}; {support.BIN}/lateen status; {TOY}")
    support.assert_refused(done, "Read-only file system", "--store")
    assert "4 done" in done.stdout and not (desk / "runs").exists()


@pytest.mark.skipif(not LONG, reason="runs when CI is set")
def test_a_read_only_install_runs_kernels(desk):
    """The module stands for the install, since Lateen's own kernels would take long to compile again."""
    (desk / "install").mkdir()
    source = (desk / "toy.py").read_text()
    (desk / "toy.py").unlink()
    compiled = "from lateen.kernels.jit import kernel\n@kernel\ndef doubled("
    (desk / "install/toy.py").write_text(source.replace("def doubled(", compiled).replace("numbers * 2", "numbers"))
    desk.env |= {"PYTHONPATH": str(desk / "install"), "NUMBA_CACHE_DIR": ""}
    desk.env["XDG_CACHE_HOME"] = str(desk / "install")  # No cache can be written anywhere.
    done = with_own_mounts(desk, f"{read_only(desk / 'install')}; {read_only(support.CHECKOUT)}; {TOY}")
    assert done.returncode == 0 and desk.answer(), done.stderr


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_two_workers_under_each_start_method(desk, undisturbed, method):
    assert "Toy: " in desk.run("--workers", 2, "--encore", env={"START_METHOD": method}).stdout
    assert desk.answer() == undisturbed.answer() and len(desk.work()) == 8


def test_an_out_that_would_overwrite_an_input_is_refused(desk):
    (desk / "answer.txt").write_text("1 2")
    support.assert_refused(desk.run("--numbers", "answer.txt", "--out", ".", check=False), "would overwrite this input")
    assert (desk / "answer.txt").read_text() == "1 2"
