"""Runs under `lateen ui`, on ports of the tests' own, and its page in a real browser."""

import os
import shutil
import signal
import socket

import pytest

from lateen.workflows.stages.dashboard import one_level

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


def test_the_page_names_stages_shows_their_progress_and_links_to_the_report(desk):
    api = pytest.importorskip("playwright.sync_api")
    if not shutil.which("chromium"):
        pytest.skip("chromium is not installed")
    api.expect.set_options(timeout=60_000)
    _, port = desk.start_ui()
    run = desk.start_held("--levels", 8, port=port)
    with api.sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"http://127.0.0.1:{port}/static/visualiser/index.html#length=50")
        rows = page.locator("#taskTable tbody tr")
        api.expect(rows.filter(has_text="level 7 / fork 1")).to_contain_text("DONE")

        (running := rows.filter(has_text="RUNNING")).locator(".statusMessage").click()
        api.expect(running).to_contain_text("descent <i>")
        status = page.locator("#statusMessageModal")
        api.expect(status.locator("pre")).to_contain_text("cross-entropy 3.5000, word <b>unk</b>")
        api.expect(status.locator("pre")).to_contain_text("descent <i>: iteration ")
        api.expect(status.locator(".progress-bar")).to_have_text("50%")

        desk.release()
        desk.finish(run)
        page.reload()
        job = rows.filter(has_text="levels=8")
        report = job.locator("a[title='Track Progress'], a[data-original-title='Track Progress']").get_attribute("href")
        job.locator("a[href*='tab=graph']").click()
        api.expect(nodes := page.locator(".graph-node-a")).to_have_count(1)
        page.locator("#hideDoneCheckbox").click()
        api.expect(nodes).to_have_count(10)
        nodes.filter(has_text="level 7 / join").click()
        api.expect(nodes).to_have_count(4)
        names = ["level 6 / join", "level 7 / fork 0", "level 7 / fork 1", "level 7 / join"]
        assert sorted(nodes.all_text_contents()) == names
        before, left, right, join = (nodes.filter(has_text=name).bounding_box() for name in names)
        assert join["y"] < left["y"] == right["y"] < before["y"] and abs(left["x"] - right["x"]) > left["width"]

        page.goto(f"http://127.0.0.1:{port}{report}")
        api.expect(page).to_have_title("Toy report")
        assert page.goto(f"http://127.0.0.1:{port}/report/other").status == 404


def test_a_folded_level_shows_the_trouble_inside_it():
    graph = {"job": {"name": "Job", "deps": ["2.14"], "status": "PENDING"}}
    for level in range(3):
        for step in range(15):
            below = [f"{level}.{step - 1}"] if step else [f"{level - 1}.14"] if level else []
            graph[f"{level}.{step}"] = {"name": f"net / level {level} / {step}", "deps": below, "status": "PENDING"}
    graph["1.3"]["status"] = "FAILED"
    assert {name: (task["deps"], task["status"]) for name, task in one_level(graph, "job").items()} == {
        "job": (["2.14"], "PENDING"),
        "2.14": (["1.14"], "PENDING"),
        "1.14": (["0.14"], "FAILED"),
        "0.14": ([], "PENDING"),
    }
