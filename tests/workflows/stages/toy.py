"""A user's module with a job that needs no kernels. Files in the current folder steer it, and it logs its work."""

import multiprocessing
import os
import signal
import time
from pathlib import Path

import numpy as np

from lateen.data.errors import InputError
from lateen.workflows.reports.builder import Report
from lateen.workflows.stages import Job, Plan, Results, join, optimizer, scope, source, transform
from lateen.workflows.stages.options import flag_option, number_option, text_option

if method := os.environ.get("START_METHOD"):
    multiprocessing.set_start_method(method, force=True)


def log(line):
    with Path("work.log").open("a") as file:
        file.write(f"{line}\n")


def doubled(numbers):
    return numbers * 2


@transform
def jiggle(numbers, side, *, seed):
    log(f"jiggle {side}")
    return doubled(numbers) + np.random.default_rng(seed).random(len(numbers))


@join
def toy(parts):
    """Named like the job, as operators often are."""
    log("join")
    return sum(parts)


@optimizer
def descend(numbers, *, monitor):
    first, numbers = monitor.resume() or (0, numbers)
    for step in range(first, 4):
        log(f"step {step}")
        numbers = numbers / 2
        monitor.step((step + 1) / 4, cross_entropy=4.5 - step, word="<b>unk</b>")
        monitor.checkpoint([step + 1, numbers])
        while step == 1 and Path("hold").exists():
            Path("holding").touch()
            time.sleep(0.1)
            monitor.step(0.5, cross_entropy=3.5, word="<b>unk</b>")
        if step == 1 and Path("fail").exists():
            raise ValueError("a bug at step 1")
        if Path(f"die at {step}").exists():
            os.kill(os.getpid(), signal.SIGKILL)
    return numbers


class Toy(Job):
    numbers = text_option("numbers.txt", "A file of numbers.")
    levels = number_option(1, "How many forks and joins.")
    encore = flag_option("Plan another stage once the first are done, as Compare does its restarts.")

    writes = ("answer.txt",)

    def goals(self):
        first = counts = source(np.loadtxt(self.input_file(self.numbers)))
        for level in range(1, self.levels + 1):
            with scope(f"level {level}"):
                counts = toy([jiggle(counts, side).named(f"fork {side}") for side in (0, 1)]).named("join")
        return [first, counts, descend(counts).named(os.environ.get("LABEL", "descent <i>"))]

    def plan(self):
        return Plan(self.goals(), self.results, further_goals=self.further_goals)

    def further_goals(self, store):
        if Path("no encore").exists():
            raise InputError("no room for an encore")
        if self.encore:
            yield [jiggle(self.planned[-1], len(store.value(self.planned[-1])))]

    def results(self, store):
        answer = store.value(self.planned[-1])
        files = {"answer.txt": " ".join(map(str, answer))}
        return Results(f"Toy: {answer.sum():.3f}", {"sum": answer.sum()}, Report("Toy report"), files)
