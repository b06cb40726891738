"""Jobs among Luigi's other tasks and workers."""

import support

SCRIPT = """
import time
from pathlib import Path

import luigi

from toy import Toy


class Bystander(luigi.Task):
    def complete(self):
        return Path("stood by").exists()

    def run(self):
        while not Path("runs/toy/answer.txt").exists():
            time.sleep(0.05)
        Path("stood by").touch()


class Plain(luigi.interface._WorkerSchedulerFactory):
    def create_worker(self, scheduler, worker_processes, assistant=False):
        return luigi.worker.Worker(scheduler=scheduler)
"""


def printed(desk, call):
    (desk / "script.py").write_text(f"{SCRIPT}\nif __name__ == '__main__':\n    print({call})\n")
    return support.command("python", "script.py", cwd=desk.folder, env=desk.env, timeout=300).stdout


def test_a_job_that_cannot_be_planned_leaves_the_others_to_run(desk):
    output = printed(desk, "luigi.build([Toy(numbers='absent', out='other'), Toy()], local_scheduler=True)")
    assert "Results in" in output and output.endswith("False\n")


def test_stages_do_not_wait_for_luigis_next_look_at_another_task(desk):
    (desk / "luigi.cfg").write_text("[worker]\nwait_interval = 1000\n")
    assert printed(desk, "luigi.build([Bystander(), Toy()], local_scheduler=True, workers=3)").endswith("True\n")


def test_luigis_own_worker_also_reaches_the_further_goals(desk):
    call = "luigi.build([Toy(encore=True)], local_scheduler=True, worker_scheduler_factory=Plain())"
    assert printed(desk, call).endswith("True\n") and desk.work()[-1] == "jiggle 3"


def test_an_error_in_further_goals_fails_the_job_in_one_line(desk):
    (desk / "no encore").touch()
    done = desk.run(check=False)
    assert done.returncode == 30 and "no room for an encore" in done.stderr and "Traceback" not in done.stderr
    assert "no room for an encore" in desk.lateen("status")
