"""Jobs among other people's tasks, and those tasks beside Lateen."""

import os
import re
import shutil
import signal

import pytest

import support
from lateen.workflows.stages.command.scheduler_client import ask_scheduler

THEIRS = """
import os
import time
from pathlib import Path

import luigi

if os.environ.get("WITH_LATEEN"):
    import lateen.workflows


class Align(luigi.Task):
    retry_count = 5
    failures = luigi.IntParameter(0)

    def output(self):
        return luigi.LocalTarget("aligned")

    def run(self):
        with Path("work.log").open("a") as log:
            print("try", file=log)
        while Path("hold").exists():
            time.sleep(0.05)
        if len(Path("work.log").read_text().split()) <= self.failures:
            raise FileNotFoundError(2, "No such file", "theirs")
        Path("aligned").touch()
"""

PIPELINE = """
import time
from pathlib import Path

import luigi

from lateen.workflows import FJ
from lateen.workflows.stages import transform
from toy import Toy, log


class Numbers(luigi.Task):
    def output(self):
        return luigi.LocalTarget("made.txt")

    def run(self):
        Path("made.txt").write_text("1 2 3")


class Fed(Toy):
    def requires(self):
        return {"numbers": Numbers()}


class Publish(luigi.Task):
    fails = luigi.BoolParameter()

    def requires(self):
        return [Fed(seed=seed) for seed in range(2)]

    def output(self):
        return luigi.LocalTarget("published")

    def run(self):
        Path("published").write_text("\\n".join(Path(files["answer.txt"].path).read_text() for files in self.input()))
        assert not self.fails


class Corpus(luigi.Task):
    def output(self):
        return luigi.LocalTarget("made.conllu")

    def run(self):
        Path("made.conllu").write_text(Path("given.conllu").read_text())


class Learn(FJ):
    def requires(self):
        return Corpus()


class Split(luigi.ExternalTask):
    keys = luigi.Parameter()

    def output(self):
        return dict(zip(self.keys.split(), map(luigi.LocalTarget, ["given.conllu", "held.conllu"])))


class OnSplit(FJ):
    keys = luigi.Parameter()

    def requires(self):
        return Split(self.keys)


class Second(Toy):
    def requires(self):
        return self.clone(Toy, levels=2)


MEMO = {}


@transform
def remembered(number):
    return MEMO.setdefault(number, number)


class Remember(Toy):
    def goals(self):
        return [remembered(self.seed), *super().goals()]


class RememberAll(luigi.Task):
    def requires(self):
        return [Remember(seed=seed) for seed in range(3)]

    def output(self):
        return luigi.LocalTarget("remembered")

    def run(self):
        Path("remembered").touch()


@transform
def dawdle(number):
    log("dawdle"), time.sleep(0.2)
    return number + 1


class Dawdle(Toy):
    def goals(self):
        stage = 0
        for _ in range(300):
            stage = dawdle(stage)
        return [stage]


@transform
def crowd(number):
    log("in"), time.sleep(0.2), log("out")


class Crowd(Toy):
    resources = {"memory": 1}

    def goals(self):
        return [*map(crowd, range(3)), *super().goals()]
"""


@pytest.fixture
def desk(desk):
    (desk / "theirs.py").write_text(THEIRS), (desk / "pipeline.py").write_text(PIPELINE)
    return desk


def printed(desk, call):
    (desk / "script.py").write_text(f"from pipeline import *\nprint({call})\n")
    return support.command("python", "script.py", cwd=desk.folder, env=desk.env, timeout=300).stdout


@pytest.mark.parametrize(
    ("options", "tries", "code"), [(("--failures", 2), 3, 0), (("--failures", 9), 5, 30), (("--workers", 0), 0, 25)]
)
def test_someone_elses_pipeline_behaves_the_same_but_for_the_exit_code(desk, options, tries, code):
    def outcome(imported):
        (desk / "aligned").unlink(missing_ok=True)
        done = desk.run(*options, task="Align", module="theirs", env={"WITH_LATEEN": imported}, check=False)
        return re.sub(r"\d{3,}", "", done.stdout + done.stderr), len(desk.work()), done.returncode

    (desk / "luigi.cfg").write_text("[scheduler]\nretry_delay = 0\n")
    log, *without = outcome("")
    assert "Execution Summary" in log and without == [tries, 0]
    assert outcome("yes") == (log, tries, code)


def test_someone_elses_command_does_not_run_twice_at_once(desk):
    (desk / "hold").touch()
    desk.env["WITH_LATEEN"] = "yes"
    words = "luigi", "--module", "theirs", "Align", "--local-scheduler", "--lock-pid-dir", desk / "pids"
    first = desk.start(*words)
    desk.wait_for((desk / "work.log").exists)
    assert "already running" in desk.finish(desk.start(*words), 10)
    desk.release(), desk.finish(first)


@pytest.mark.parametrize("workers", [1, 2])
def test_a_job_has_tasks_on_each_side_and_a_folder_of_its_own(desk, undisturbed, workers):
    (desk / "numbers.txt").unlink()
    done = desk.run("--workers", workers, task="Publish", module="pipeline")
    first, second = (desk / "published").read_text().splitlines()
    assert undisturbed.answer() == first != second and len(list(desk.folder.glob("runs/fed-*"))) == 2
    assert re.search(r"done +Numbers\(\)", done.stderr) and "Execution Summary" in done.stderr
    assert "Stage." not in done.stderr.partition("Execution Summary")[0]


def test_a_task_that_fails_after_writing_its_output_fails_the_command(desk):
    assert desk.run("--fails", task="Publish", module="pipeline", check=False).returncode == 30
    assert (desk / "published").exists()


@pytest.mark.parametrize("options", [(), ("--corpus", "made.conllu", "--workers", 2)])
def test_what_a_job_requires_makes_its_corpus(desk, options):
    support.write_sample(desk / "given.conllu", 12)
    done = desk.run("--levels", 1, *options, task="Learn", module="pipeline")
    assert done.stdout.count("learned from 12 sentences") == 1 and (desk / "runs/learn/grammar.npz").exists()


def test_jobs_in_one_build_have_folders_of_their_own_and_one_that_cannot_be_planned_stops_no_other(desk):
    jobs = "[Toy(numbers='absent'), Toy(), Toy().clone(seed=1), Toy(seed=2)]"
    output = printed(desk, f"luigi.build({jobs}, local_scheduler=True), sorted(FJ().output())")
    assert output.endswith("False ['grammar.npz', 'parsed.conllu', 'report.html', 'scores.json']\n")
    assert len({file.read_text() for file in desk.folder.glob("runs/toy-*/answer.txt")}) == 3


def test_the_parts_of_one_requirements_output_fill_the_options_of_their_names_and_never_leave_the_sample(desk):
    support.write_sample(desk / "given.conllu", 12), support.write_sample(desk / "held.conllu", 5)
    done = desk.run("--levels", 1, "--keys", "corpus test", task="OnSplit", module="pipeline")
    assert "learned from 12 sentences" in done.stdout
    done = desk.run("--levels", 1, "--keys", "train test", task="OnSplit", module="pipeline", check=False)
    assert done.returncode and "requires() makes no corpus" in done.stderr and "Traceback" not in done.stderr


def test_a_clone_of_a_job_does_not_share_its_folder(desk):
    desk.run("--out", "second", task="Second", module="pipeline")
    assert desk.answer(*desk.folder.glob("runs/toy-*")) != desk.answer("second")


def test_an_operator_that_fills_a_memo_is_not_taken_for_edited_by_the_next_job(desk):
    assert printed(desk, "luigi.build([RememberAll()], local_scheduler=True)").endswith("True\n")
    (desk / "remembered").unlink(), shutil.rmtree(desk / "runs"), shutil.rmtree(desk / ".lateen")
    desk.run(task="RememberAll", module="pipeline")


def test_the_processes_of_a_killed_command_stop_working(desk):
    command = desk.start("luigi", "--module", "pipeline", "Dawdle", "--workers", 2, "--local-scheduler")
    desk.wait_for((desk / "work.log").exists)
    command.terminate()
    desk.finish(command, -15)  # Its output ends when the last of them does.
    assert len(desk.work()) < 100


def test_joined_workers_take_a_job_whose_input_had_to_be_made_first(desk, undisturbed):
    url = f"http://127.0.0.1:{desk.start_ui()[1]}"
    run = desk.start("luigi", "--module", "pipeline", "Fed", "--workers", 0, "--out", "a/../b", "--scheduler-url", url)
    (desk / "a").mkdir(exist_ok=True)
    assert "Stages run here: 4" in desk.finish(desk.start("lateen", "join", url))
    desk.finish(run)
    rows = [row for row in ask_scheduler(url, "task_list").values() if row["name"] == "Fed"]
    assert desk.answer("b") == undisturbed.answer() and [bool(row["tracking_url"]) for row in rows] == [True]


def test_the_scheduler_shows_how_a_job_in_a_pipeline_ended_and_lets_it_be_resumed(desk):
    url = f"http://127.0.0.1:{desk.start_ui()[1]}"
    command = "luigi", "--module", "pipeline", "Second", "--scheduler-url", url

    def statuses(name):
        return {row["status"] for row in ask_scheduler(url, "task_list").values() if name in row["name"]}

    (desk / "hold").touch()
    run = desk.start(*command)
    desk.wait_for((desk / "holding").exists)
    os.killpg(run.pid, signal.SIGINT), desk.finish(run, 130), desk.release()
    assert statuses("Toy") - {"DONE"} == {"DISABLED"} and "RUNNING" not in statuses("")
    (desk / "fail").touch(), shutil.rmtree(desk / ".lateen")
    desk.finish(desk.start(*command), 30)
    assert statuses("Toy") - {"DONE"} == {"FAILED"}
    (desk / "fail").unlink()
    desk.finish(desk.start(*command))


def test_a_jobs_resources_hold_back_its_stages(desk):
    desk.run("--workers", 3, task="Crowd", module="pipeline")
    assert [line for line in desk.work() if line in ("in", "out")] == ["in", "out"] * 3


def test_looking_at_a_jobs_tree_is_short_and_writes_nothing(desk):
    shutil.rmtree(desk / "__pycache__", ignore_errors=True)
    before = set(desk.folder.iterdir())
    done = support.command("luigi-deps-tree", "--module", "lateen.workflows", "GIFJ", "--levels", 3, cwd=desk.folder)
    assert len(done.stdout.split("\n")) <= 3 and "GIFJ" in done.stdout and set(desk.folder.iterdir()) == before


def test_an_error_in_further_goals_fails_the_job_in_one_line(desk):
    (desk / "no encore").touch()
    done = desk.run(check=False)
    assert done.returncode == 30 and "no room for an encore" in done.stderr and "Traceback" not in done.stderr
    assert "no room for an encore" in desk.lateen("status")


def test_no_source_uses_a_private_name_of_luigis_or_its_worker():
    import luigi

    names = set()
    for module in "task", "task_register", "worker", "scheduler", "rpc", "interface", "parameter", "cmdline_parser":
        with open(getattr(luigi, module).__file__) as file:  # noqa: PTH123
            names |= set(re.findall(r"(?:\.|def |class )(_[A-Za-z]\w+)", file.read()))
    for file in [*support.CHECKOUT.glob("workflows/stages/**/*.py"), *support.CHECKOUT.glob("workflows/ui/*.py")]:
        assert not names & set(re.findall(r"\.(_[A-Za-z]\w+)", text := file.read_text())), file
        assert "luigi.worker" not in text, file
