"""Runs under `lateen ui`, on ports of the tests' own."""

import os
import signal
import socket

import pytest

IN_CI = pytest.mark.skipif(not os.environ.get("CI"), reason="runs when CI is set")


def test_without_a_scheduler_there_is_a_hint_before_any_work(desk):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        port = deaf.getsockname()[1]
        output = desk.finish(desk.start_toy(port=port), 1)
        assert "Else choose a --port" in desk.lateen("ui", "--port", str(port), "--state-path", "state", code=1)
    assert output.count("\n") == 1 and "--local-scheduler" in output and "lateen ui" in output
    assert not (desk / ".lateen").exists()


@pytest.mark.parametrize(("stop", "workers"), [(signal.SIGKILL, 2), pytest.param(signal.SIGTERM, 1, marks=IN_CI)])
def test_a_run_outlives_a_restart_of_the_scheduler(desk, undisturbed, stop, workers):
    ui, port = desk.start_ui()
    run = desk.start_held("--workers", workers, port=port)
    ui.send_signal(stop)
    desk.finish(ui, 0 if stop == signal.SIGTERM else -stop)
    assert (desk / "luigid.pickle").exists() == (stop == signal.SIGTERM)
    desk.release()
    assert any("has gone; waiting" in line for line in run.stdout)
    desk.start_ui(port)
    assert "Traceback" not in desk.finish(run)
    assert desk.answer() == undisturbed.answer() and len(desk.work()) == 7


def test_runs_on_one_scheduler_wait_for_each_other_and_take_over_from_a_killed_one(desk, undisturbed):
    _, port = desk.start_ui()
    killed = desk.start_held(port=port)
    others = [desk.start_toy(port=port), desk.start_toy("--out", "other", port=port)]
    assert all("3 cached, 1 to run" in run.stdout.readline() for run in others)
    os.killpg(killed.pid, signal.SIGKILL)
    desk.finish(killed, -signal.SIGKILL)
    desk.release()
    assert all("Toy: " in desk.finish(run) for run in others)
    assert desk.answer() == desk.answer("other") == undisturbed.answer() and len(desk.work()) == 7

    desk.lateen("forget", "descent <i>")
    desk.finish(desk.start_toy(port=port))
    assert len(desk.work()) == 4
