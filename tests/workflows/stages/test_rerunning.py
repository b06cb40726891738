"""Stopping a run in every way, and what `status`, `forget` and `gc` make of the store. Runs are real commands."""

import os
import pty
import re
import shlex
import shutil
import signal
import subprocess
from contextlib import suppress

import pytest

import support

IN_CI = pytest.mark.skipif(not os.environ.get("CI"), reason="runs when CI is set")
ALL_WORK = ["jiggle 0", "jiggle 1", "join", "step 0", "step 1", "step 2", "step 3"]


def test_a_pipe_gets_a_few_plain_lines(undisturbed):
    first, *lines = undisturbed.done.stderr.splitlines()
    assert first == "4 stages: 0 cached, 4 to run"
    assert all(re.fullmatch(r"\[\d/4\] [\d:]+(, [\d:]+ left)?  [ -~]+", line) for line in lines)
    assert lines[-1].startswith("[4/4]") and len(lines) <= 4
    assert undisturbed.done.stdout.startswith("Toy: ")


def test_a_terminal_gets_one_bar_with_the_time_left(desk):
    ours, theirs = pty.openpty()
    desk.env["COLUMNS"] = "100"
    run = desk.start_held("--workers", 2, stdout=theirs, stderr=theirs)
    os.close(theirs)
    shown = bytearray()
    running = rb" 75%\|.*\| 3/4 [\d:]+, [\d:]+ left  descent <i>: iteration \d+, cross-entropy 3.5"
    desk.wait_for(lambda: shown.extend(os.read(ours, 4096)) or re.search(running, shown))
    desk.release()
    with suppress(OSError):  # How a terminal tells that its program has ended.
        while part := os.read(ours, 4096):
            shown.extend(part)
    os.close(ours)
    desk.finish(run)
    _, bar, summary, files, _ = shown.decode().split("\r\n")
    assert bar.split("\r")[-1].startswith("100%|") and max(map(len, bar.replace("\x1b[K", "").split("\r"))) < 100
    assert summary.startswith("Toy: ") and files.startswith("Results in ")


def test_a_failed_stage_is_listed_with_a_command_that_reruns_it_alone(desk, undisturbed):
    (desk / "fail").touch()
    failed = desk.run(check=False)
    assert failed.returncode == 30 and "ValueError: a bug at step 1" in failed.stderr and not failed.stdout
    status = desk.lateen("status")
    assert "runs/toy: Toy, failed" in status and "4 stages: 3 done, 0 pending, 1 failed" in status
    assert re.search(r"descent <i>\n +error: ValueError: a bug at step 1 \(.*toy.py:\d+\)", status)
    assert "resume: luigi --module toy Toy --local-scheduler" in status

    (desk / "fail").unlink(), desk.work()
    support.command(*shlex.split(re.search("rerun: (.*)", status)[1]), cwd=desk.folder, env=desk.env)
    assert desk.work() == ["step 2", "step 3"]
    assert "Toy, unfinished" in desk.lateen("status")
    desk.run()
    assert desk.work() == [] and desk.answer() == undisturbed.answer()
    assert "Toy, finished" in desk.lateen("status", "runs/toy")


def test_a_stage_that_is_killed_twice_fails_the_run_with_the_projects_own_configuration_too(desk):
    shutil.copy(support.CHECKOUT / "luigi.cfg", desk.folder)
    (desk / "die at 1").touch(), (desk / "die at 2").touch()
    failed = desk.run("--workers", 2, check=False)
    assert failed.returncode == 30 and "died unexpectedly" in failed.stderr and "Warning" not in failed.stderr
    assert re.search("error: .* died unexpectedly", desk.lateen("status"))


def test_a_stage_that_is_killed_once_goes_on_from_its_checkpoint(desk, undisturbed):
    (desk / "die at 1").touch()
    assert "trying once more" in desk.run("--workers", 2).stderr
    assert sorted(desk.work()) == ALL_WORK and desk.answer() == undisturbed.answer()


@pytest.mark.parametrize(
    ("stop", "workers"), [(signal.SIGINT, 2), (signal.SIGKILL, 1), pytest.param(signal.SIGINT, 1, marks=IN_CI)]
)
def test_a_stopped_run_resumes_from_its_checkpoint(desk, undisturbed, stop, workers):
    run = desk.start_held("--workers", workers)
    assert "Toy, running" in (status := desk.lateen("status")) and "3 done, 1 running" in status
    os.killpg(run.pid, stop)
    if stop == signal.SIGINT:
        output = desk.finish(run, 130)
        assert output.endswith("Interrupted. The same command resumes the run.\n") and "Traceback" not in output
    else:
        desk.finish(run, -stop)
    assert "Toy, unfinished" in (status := desk.lateen("status")) and "3 done, 1 pending, 0 failed" in status
    desk.release(), desk.work()
    assert "4 stages: 3 cached, 1 to run" in desk.run().stderr
    assert desk.work() == ["step 2", "step 3"] and desk.answer() == undisturbed.answer()


def test_two_runs_at_once_share_the_work_and_gc_and_forget_leave_them_be(desk, undisturbed):
    first = desk.start_held("--out", "first")
    second = desk.start_toy("--out", "second", "--workers", 2)
    assert "3 cached, 1 to run" in second.stdout.readline()
    shutil.rmtree(desk / "first"), shutil.rmtree(desk / "second")
    assert "Nothing to remove" in desk.lateen("gc", "--yes")
    assert "a running job needs this stage" in desk.lateen("forget", "level 1 / join", code=1)
    assert "is running" in desk.lateen("forget", "first", code=1)
    desk.release()
    desk.finish(first), desk.finish(second)
    assert sorted(desk.work()) == ALL_WORK
    assert desk.answer("first") == desk.answer("second") == undisturbed.answer()


def test_forget_drops_a_stage_and_what_depends_on_it(desk, undisturbed):
    desk.run(), desk.work()
    assert "no such stage" in desk.lateen("forget", "level 9", code=1)
    assert "typo: no run of the store" in desk.lateen("forget", "level 1 / join", "--run", "typo", code=1)
    key = re.search(r"done +(\w+)  level 1 / fork 1", desk.lateen("status", "--stages"))[1]
    assert "Stages forgotten: 3" in desk.lateen("forget", key[:6])
    assert "1 done, 3 pending" in desk.lateen("status") and desk.answer() == undisturbed.answer()
    assert "kept as" not in desk.run().stderr
    assert desk.work() == ALL_WORK[1:] and desk.answer() == undisturbed.answer()


def test_gc_shows_and_then_frees_only_what_no_kept_run_needs(desk):
    def results():
        return len(list((desk / ".lateen/stages").glob("*.npz")))

    desk.run("--seed", 1, "--out", "kept")
    desk.run("--out", "other")
    assert "2 stages have this name" in desk.lateen("forget", "level 1 / join", code=1)
    assert "Nothing to remove" in desk.lateen("gc")
    key = re.search(r"done +(\w+)", desk.lateen("status", "kept", "--stages"))[1]
    (scrap := desk / f".lateen/stages/.{key}.npz.0123abcd.lateen-tmp").write_text("half a file")
    (notes := desk / ".lateen/stages/notes.json").write_text("mine")
    shutil.rmtree(desk / "other")

    assert scrap.name in desk.lateen("gc", "--dry-run")
    shown = desk.lateen("gc", input="n\n")
    assert "with 4 results" in shown and "Toy in other, which is gone" in shown and results() == 9
    assert "Freed" in desk.lateen("gc", input="y\n")
    assert results() == 5 and not scrap.exists()
    assert "4 done, 0 pending" in (status := desk.lateen("status")) and "other" not in status

    desk.lateen("forget", "kept"), desk.lateen("gc", "--yes")
    assert [file for file in (desk / ".lateen").glob("*/*") if file.name != "store.lock"] == [notes]
    assert desk.answer("kept") and "No runs" in desk.lateen("status")


@pytest.mark.parametrize("store", [".lateen", "../shared store"])
def test_a_project_can_be_moved(desk, store):
    (project := desk / "old").mkdir()
    for name in "toy.py", "numbers.txt":
        shutil.copy(desk / name, project)
    home, desk.folder, store = desk.folder, project, ("--store", store)
    desk.run("--out", "mine", *store, env={"PYTHONPATH": "."}), desk.work()
    desk.folder = project.rename(home / "new")
    assert "mine: Toy, finished" in desk.lateen("status", *store) and "Nothing to" in desk.lateen("gc", "-y", *store)
    assert "Results in " + str(home / "new/mine") in desk.run("--out", "mine", *store, env={"PYTHONPATH": "."}).stdout
    assert "date: luigi --module toy Toy --out mine" in desk.lateen("forget", "descent <i>", *store)
    desk.run("--out", "mine", *store, env={"PYTHONPATH": "."})
    assert len(desk.work()) == 4 and desk.lateen("status", *store).count("Toy") == 1


def test_a_copy_of_a_project_leaves_the_original_alone(desk, undisturbed):
    shutil.copytree(undisturbed.folder, desk.folder, dirs_exist_ok=True)
    assert desk.lateen("status").startswith("runs/toy: Toy, finished")
    desk.lateen("forget", "descent <i>")
    assert "unfinished" in desk.lateen("status") and "Toy, finished" in undisturbed.lateen("status")


def test_a_pipe_that_nobody_reads_fails_no_run(desk, undisturbed):
    reading, writing = os.pipe()
    os.close(reading)
    for _ in "first", "repeated":
        run = desk.start_toy(stdout=writing, stderr=subprocess.PIPE)
        assert "Error" not in run.communicate()[1] and run.returncode == 0
    os.close(writing)
    assert desk.answer() == undisturbed.answer()


def test_the_verbs_make_no_store_where_there_is_none(desk):
    desk.lateen("status"), desk.lateen("gc"), desk.lateen("forget", "abcdef", code=1)
    assert not (desk / ".lateen").exists()


def test_edits_to_an_operator_to_what_it_calls_and_to_the_job_give_fresh_results(desk):
    def after_editing(old, new):
        (desk / "toy.py").write_text((desk / "toy.py").read_text().replace(old, new))
        desk.run()
        return sorted(desk.work()), desk.answer()

    _, first = after_editing("", "")
    work, second = after_editing("numbers * 2", "numbers * 20")
    assert work == ALL_WORK and second != first
    work, third = after_editing("numbers / 2", "numbers / 200")
    assert work == ALL_WORK[3:] and third != second
    assert after_editing('" ".join', '"; ".join') == ([], third.replace(" ", "; "))
    assert "which was replaced" in desk.lateen("gc", "--dry-run")
