"""`lateen join`, with real processes and a real scheduler. A joined worker has a folder and a log of its own."""

import json
import os
import re
import shutil
import signal
import socket

import pytest

from lateen.workflows.stages.command.scheduler_client import ask_scheduler


@pytest.fixture(scope="module")
def port(new_desk):
    yield (desk := new_desk()).start_ui()[1]
    desk.clear()


@pytest.fixture
def far(new_desk):
    """Another machine, which has neither the user's module nor the input."""
    desk = new_desk()
    (desk / "toy.py").unlink(), (desk / "numbers.txt").unlink()
    yield desk
    desk.clear()


def start_joined(desk, port, *options):
    return desk.start("lateen", "join", f"127.0.0.1:{port}", *options)


def start_held(desk, port, *options):
    (desk / "hold").touch()
    process = start_joined(desk, port, *options)
    desk.wait_for(lambda: (desk / "holding").exists() or process.poll() is not None)
    return process


def announced(desk, port):
    return ask_scheduler(f"http://127.0.0.1:{port}", "task_list", status="RUNNING", search=f"Network( {desk.folder}/")


def stages_run(output):
    return int(re.search(r"The work is done. Stages run here: (\d+)", output)[1])


def test_gifj_on_several_workers_of_which_one_is_killed_gives_the_trees_of_a_local_run(desk, far, gifj, port):
    shutil.copy(gifj / "corpus.conllu", desk.folder)
    killed, joined = start_joined(far, port), start_joined(far, port, "--workers", 2)
    options = ("--corpus", "corpus.conllu", "--levels", 3, "--workers", 0, "--scheduler-port", port)
    run = desk.start("luigi", "--module", "lateen.workflows", "GIFJ", *options, "--scheduler-host", "127.0.0.1")
    assert any(line.startswith("[") for line in killed.stdout)
    killed.kill()
    assert "GIFJ" in desk.finish(run) and stages_run(far.finish(joined)) > 0
    for name in "parsed.conllu", "grammar.npz":
        assert (desk / "runs/gifj" / name).read_bytes() == (gifj / "runs/gifj" / name).read_bytes()


def test_a_killed_workers_stage_goes_on_elsewhere_and_later_rounds_are_taken_too(desk, far, undisturbed, port):
    run = desk.start_toy("--workers", 0, "--encore", port=port)
    killed = start_held(far, port, "--workers", 2)
    os.killpg(killed.pid, signal.SIGKILL)
    far.release()
    assert far.work()[-2:] == ["step 0", "step 1"]
    assert stages_run(far.finish(start_joined(far, port))) == 2 and far.work() == ["step 2", "step 3", "jiggle 3"]
    assert "Toy: " in desk.finish(run) and desk.answer() == undisturbed.answer() and desk.work() == []


def test_a_joined_worker_waits_for_a_killed_submitter_to_come_back(desk, far, undisturbed, port):
    killed = desk.start_held(port=port)
    joined = start_joined(far, port)
    assert any("Joining Toy" in line for line in joined.stdout)
    killed.kill()
    assert any("The submitter has stopped" in line for line in joined.stdout)
    desk.finish(desk.start_toy("--workers", 0, port=port))
    assert stages_run(far.finish(joined)) == 1 and far.work() == ["step 2", "step 3"]
    assert desk.answer() == undisturbed.answer()


def test_a_stage_that_fails_on_a_joined_worker_fails_both_and_the_run_resumes(desk, far, undisturbed, port):
    (far / "fail").touch()
    run = desk.start_toy("--workers", 0, port=port)
    assert "descent <i> failed here, so this worker leaves: ValueError" in far.finish(start_joined(far, port), 30)
    assert "descent <i> failed on another worker: ValueError: a bug at step 1" in desk.finish(run, 30)
    desk.finish(desk.start_toy(port=port))
    assert desk.answer() == undisturbed.answer() and desk.work() == ["step 2", "step 3"]


def test_a_worker_whose_code_differs_is_refused(desk, far, port):
    run = desk.start_toy("--workers", 0, port=port)
    desk.wait_for(lambda: announced(desk, port))
    assert "4 to run" in run.stdout.readline()
    (far / "toy.py").write_text((desk / "toy.py").read_text().replace("numbers * 2", "numbers * 3"))
    assert "toy.jiggle, or what it uses, is missing here or differs" in far.finish(start_joined(far, port), 1)

    (file,) = (desk / ".lateen/runs").glob("*.json")
    record = json.loads(file.read_text())
    record["workplace"]["versions"]["Lateen"] = "0.0 (0123abcd)"
    file.write_text(json.dumps(record))
    assert "the submitter has Lateen 0.0 (0123abcd), and this is" in far.finish(start_joined(far, port), 1)

    elsewhere = ("--wait", "0", "--store", "other")
    assert "No run came" in far.lateen("join", f"127.0.0.1:{port}", *elsewhere)
    assert far.work() == []


def test_a_store_that_is_not_there_is_named(desk, far, port):
    assert "4 to run" in desk.start_toy("--workers", 0, port=port).stdout.readline()
    desk.wait_for(lambda: announced(desk, port))
    (desk / ".lateen").rename(desk / "unmounted")
    (desk / ".lateen").symlink_to(desk / "nowhere")
    said = far.finish(start_joined(far, port, "--store", desk / ".lateen"), 1)
    assert ".lateen: the submitter's store is not here; mount it at the same path" in said


def test_without_a_scheduler_there_is_a_hint(far):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert "No scheduler answers" in far.lateen("join", f"127.0.0.1:{deaf.getsockname()[1]}", code=1)
