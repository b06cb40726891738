"""Luigi's page and the live pages of `lateen ui` in a real browser, while runs go on, fail and are stopped."""

import os
import re
import signal
import subprocess

import pytest
import requests
from playwright.sync_api import expect

import support

LABEL = "length <= 15 (hard) <b>$(touch ran)"


@pytest.fixture
def page(browser):
    expect.set_options(timeout=60_000)
    yield (page := browser.new_page())
    page.close()


def rows_of(page, port):
    page.goto("about:blank")
    page.goto(f"http://127.0.0.1:{port}/static/visualiser/index.html#length=50")
    page.wait_for_load_state("networkidle")
    return page.locator("#taskTable tbody tr")


def link_of(row):
    return row.locator("a:has(.fa-eye)").get_attribute("href")


def in_a_shell(desk, command, cwd, **env):
    path = {"PATH": f"{support.BIN}:{os.environ['PATH']}", "no_proxy": "127.0.0.1"}
    done = subprocess.run(command, shell=True, cwd=cwd, env=path | env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert not (desk / "ran").exists()


def test_a_run_is_watched_from_its_row_to_its_report(desk, page):
    _, port = desk.start_ui()
    desk.env["LABEL"] = LABEL
    run = desk.start_held("--levels", 3, "--workers", 2, port=port)
    desk.wait_for(lambda: "3.5000" in "".join(file.read_text() for file in desk.folder.glob(".lateen/*/*.txt")))
    rows = rows_of(page, port)
    job = rows.filter(has_text="levels=3")
    expect(job).to_contain_text("running, 9 of 10 stages done")
    expect(quick := rows.filter(has_text="level 2 / fork 1")).to_contain_text("run=runs/toy")
    expect(quick.locator(".statusMessage")).to_have_count(1)
    live = link_of(job)
    assert link_of(quick) == live

    job.locator(".statusMessage").click()
    expect(message := page.locator("#statusMessageModal")).to_contain_text(f"left  {LABEL}: iteration")
    expect(message.locator(".progress-bar")).to_have_text("90%")
    expect(message).not_to_contain_text(re.search(r"iteration \d+,", message.text_content())[0])
    rows = rows_of(page, port)
    page.locator("#taskTable_filter input").fill("length <= 15 (hard)")
    expect(rows.filter(has_text="Stage.Descend")).to_contain_text(f"label={LABEL}")
    expect(rows.filter(has_text="Stage.Jiggle")).to_have_count(0)

    page.goto(f"http://127.0.0.1:{port}{live}")
    expect(page.locator("#status")).to_have_text("running")
    expect(page.locator("svg.network g.done")).to_have_count(9)
    expect(page.locator("svg.network g.running")).to_contain_text("running, 50%")
    expect(page.locator(".legend")).to_have_text(LABEL)
    expect(page.locator("svg.plot path.line")).to_have_count(1)
    assert page.locator("b, i").count() == 0
    desk.release(), desk.finish(run)
    expect(page.locator("#status")).to_have_text("finished")
    expect(page.locator("svg.network g.done")).to_have_count(10)
    page.get_by_text("Its report").click()
    expect(page).to_have_title(re.compile("Toy report"))

    desk.finish(desk.start_toy("--levels", 2, port=port))
    assert link_of(rows_of(page, port).filter(has_text="levels=3")) == live
    page.goto(f"http://127.0.0.1:{port}{live}/report")
    expect(page.get_by_text("Another run has since written to its folder")).to_be_visible()


def test_a_failure_stays_with_its_line_and_commands_until_it_is_mended(desk, page, tmp_path_factory):
    ui, port = desk.start_ui()
    desk.env["LABEL"] = LABEL
    (desk / "fail").touch()
    desk.finish(desk.start_toy(port=port), 30)
    ui.send_signal(signal.SIGHUP), desk.finish(ui)
    desk.start_ui(port, "--store", "another")
    failed = rows_of(page, port).filter(has_text="FAILED")
    expect(failed.filter(has_text="failed, 3 of 4 stages done")).to_have_count(1)
    live = link_of(stage := failed.filter(has_text="Stage.Descend"))
    stage.locator(".showError").click()
    expect(page.locator("#errorModal pre")).to_have_count(2)
    error, alone = page.locator("#errorModal pre").all_text_contents()
    assert re.match(rf"{re.escape(LABEL)}: ValueError: a bug at step 1 \(.*toy.py:\d+\)\n +raise ValueError", error)

    page.goto(f"http://127.0.0.1:{port}{live}")
    expect(page.locator("svg.network g.failed")).to_have_count(1)
    resume, shown, _ = page.locator("pre").all_text_contents()
    assert resume in error and shown.startswith("ValueError: a bug at step 1")

    (desk / "fail").unlink(), desk.work()
    in_a_shell(desk, alone, desk.folder, PYTHONPATH=str(desk.folder))
    assert desk.work() == ["step 2", "step 3"]
    (desk / "toy.py").write_text((desk / "toy.py").read_text().replace("numbers / 2", "numbers / 3"))
    in_a_shell(desk, resume, tmp_path_factory.mktemp("elsewhere"))
    statuses = rows_of(page, port).locator("td:first-child").all_text_contents()
    assert {status.strip() for status in statuses} == {"DONE"}


def test_an_interrupted_run_says_so_and_a_redone_one_starts_afresh(desk, page):
    _, port = desk.start_ui()
    desk.finish(desk.start_toy(port=port))
    desk.lateen("forget", "descent <i>")
    run = desk.start_held(port=port)
    expect(rows_of(page, port).filter(has_text="out=runs/toy")).to_contain_text("running, 3 of 4")
    os.killpg(run.pid, signal.SIGINT), desk.finish(run, 130)
    rows = rows_of(page, port)
    expect(rows.filter(has_text="out=runs/toy")).to_contain_text("interrupted, 3 of 4")
    expect(rows.filter(has_text=re.compile("RUNNING|FAILED"))).to_have_count(0)


def test_the_list_follows_local_runs_and_the_server_gives_nothing_else(desk, page):
    ui, port = desk.start_ui()
    page.goto(f"http://127.0.0.1:{port}/runs")
    expect(page.get_by_text("No runs yet")).to_be_visible()
    run = desk.start_held("--levels", 550, "--out", "<b>")
    expect(row := page.locator("#runs tr.running")).to_contain_text("1,650 of 1,651")
    row.get_by_text("<b>").click()
    expect(page.locator("svg.network")).to_have_count(1)
    os.killpg(run.pid, signal.SIGKILL), desk.finish(run, -signal.SIGKILL)
    expect(page.locator("#status")).to_have_text("unfinished")

    def status(method, address, **headers):
        with requests.Session() as session:
            session.trust_env = False
            return session.request(method, address, headers=headers, timeout=60).status_code

    before = {file: file.stat().st_mtime_ns for file in desk.folder.rglob("*.*") if file.suffix != ".lock"}
    assert status("GET", page.url) == 200 and status("POST", page.url) == 405
    assert status("GET", page.url, Host="example.org") == status("GET", f"{page.url}/%2e%2e/toy.py") == 404
    assert status("GET", page.url[:-24] + "0" * 24) == 404
    assert before == {file: file.stat().st_mtime_ns for file in before}
    ui.kill()
    expect(page.locator("body.stale")).to_have_count(1)
