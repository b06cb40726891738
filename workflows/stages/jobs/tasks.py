"""The Luigi tasks that a job yields: one for each stage, or where that would cost too much, one for many."""

import gc
import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

import luigi

from lateen.data.errors import InputError
from lateen.workflows.stages.command import progress, settings, workplace
from lateen.workflows.stages.command.on_dask import charts_on
from lateen.workflows.stages.command.scheduler_client import explained
from lateen.workflows.stages.messages import in_words, say
from lateen.workflows.stages.network.operator import ON_DEFINITION, Operator, check_code
from lateen.workflows.stages.network.stage import INLINE, Stage
from lateen.workflows.stages.options import path_option, text_option
from lateen.workflows.stages.store.backlog import Backlog
from lateen.workflows.stages.store.runs import RunRecord
from lateen.workflows.stages.store.store import Store

_MOST_TASKS = 1500  # Luigi's scheduler visits every pending task at every step. Any one network has fewer stages.


class RunTask(settings.LateenTask):
    """Each attempt has its own, so none waits for a dead worker's. The store's locks keep work from doubling."""

    label = text_option("", "The stage's name, for people.", significant=False)
    store = path_option("", "The cache of stages.")
    of_run, attempt, dask = text_option(""), text_option(""), text_option("", significant=False)
    job_resources: Any = luigi.DictParameter({}, significant=False, description="The `resources` of its job.")

    def process_resources(self) -> dict[str, int]:
        return dict(self.job_resources)

    def on_failure(self, exception: BaseException) -> str:
        run = RunRecord.load(Store(self.store), self.of_run) if self.of_run else None
        return explained(exception, getattr(exception, "__notes__", [self.label])[-1], run)

    def stage_task(self, key: str) -> "StageTask":
        entry = Store(self.store).entry(key)
        check_code(entry["module"], entry["recipe"])
        return self.clone(_task_class(entry["module"], entry["task"]), label=entry["label"], key=key)


class StageTask(RunTask):
    """Each operator has a thin subclass, so that the graph view names it."""

    task_namespace = "Stage"
    key = text_option("", "The hash of the stage's recipe, as `lateen status --stages` lists it.")

    def __reduce__(self) -> tuple[Any, ...]:
        """A spawned worker could not import the subclass."""
        return RunTask.stage_task, (self.clone(RunTask), self.key)

    def requires(self) -> list["StageTask"]:
        with settings.short_errors(not self.of_run):
            return list(map(self.stage_task, Store(self.store).entry(self.key)["needs"]))

    def output(self) -> luigi.LocalTarget:
        return luigi.LocalTarget(Store(self.store).file(self.key))

    def run(self) -> None:
        with charts_on(self.dask):
            if (store := Store(self.store)).is_locked(self.key) and self.of_run:
                with suppress(Exception):  # While another process has it, take others. Their tasks tell of any failure.
                    any(not store.is_locked(self.key) for _ in Backlog(store).catch_up(self.of_run).work())
            notes = store.execute(self.key, self.show_status)
        figures = {name: value for name, value in notes.items() if isinstance(value, int | float)}
        self.show_status(1, in_words((notes["trace"] or [{}])[-1] | figures))


class Network(RunTask):
    """Stages, with all that they need. It `requires` them as tasks, `runs` them, or `waits` for joined workers to."""

    task_namespace = "Run"
    keys, mode, number, job = (text_option("") for _ in range(4))

    def complete(self) -> bool:
        return all(map(Store(self.store).has, self.keys.split()))

    def requires(self) -> list[StageTask]:
        return list(map(self.stage_task, self.keys.split())) if self.mode == "requires" else []

    def process_resources(self) -> dict[str, int]:
        """Luigi asks in the worker's main process, before any stage runs. So that is got ready here."""
        if getattr(progress.WATCHED.get(self.of_run), "attempt", None) != self.attempt:
            progress.Watch(run := RunRecord.load(Store(self.store), self.of_run), self.attempt, self.job)
            workplace.adopt(run.workplace)
        return super().process_resources()

    def run(self) -> None:
        backlog = Backlog(store := Store(self.store), self.keys.split())
        while self.mode == "waits" and (ready := set(backlog.ready())) and not store.failures(ready):
            time.sleep(0.1 + len(backlog.needs) * 1e-4)
        if self.mode == "runs" and backlog.needs:
            workplace.adopt(RunRecord.load(store, self.of_run).workplace)
            with charts_on(self.dask):
                list(backlog.work(self.show_status))
        for key, state in store.failures(backlog.needs).items():
            raise InputError(f"{store.entry(key)['label']} failed on another worker: {state['error']}")


def networks_for(run: RunRecord, goals: Sequence[Stage], workers: int | None, **options: Any) -> Iterator[Network]:
    """The tasks that get the goals done, if any is missing. `workers` is the command's `--workers`, if known."""
    wanted = [task for goal in goals for task in goal.tasks()]
    missing = run.store.missing(task.key for task in wanted)
    needed = {key for needs in missing.values() for key in needs}
    ends = [task for task in wanted if task.key in missing and task.key not in needed]
    options |= {"store": str(run.store.folder), "of_run": run.name}
    # A process for each stage costs a fork, which is worth it only if `luigid` shows them, and never if each must
    # start Python or send the corpus to Dask again. Otherwise a few lasting processes share all the stages.
    is_shown = settings.scheduler_url() and multiprocessing.get_start_method() == "fork" and not options["dask"]
    size = 3 * len(ends) // _MOST_TASKS + 1
    if workers == 0:
        mode, groups = "waits", [ends]
    elif multiprocessing.parent_process() and not is_shown:
        mode, groups = "runs", [ends] * min(workers or os.cpu_count() or 1, len(missing))
    elif len(missing) > _MOST_TASKS:
        mode, groups = "runs", [ends[at : at + size] for at in range(0, len(ends), size)]
    else:
        mode, groups = "requires", [ends]
    for number, group in enumerate(filter(None, groups)):
        label = " / ".join(group[0].path[:-1] if len(group) == 1 and len(ends) > 1 else ()) or "stages"
        options |= {"label": label, "keys": " ".join(end.key for end in group), "mode": mode, "number": number}
        yield Network(**options)


@settings.LateenTask.event_handler(luigi.Event.START)
def _prepare_child_process(task: luigi.Task) -> None:
    if multiprocessing.parent_process():
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C is the parent's to report.
        gc.freeze()  # A collection would copy every inherited page.


@RunTask.event_handler(luigi.Event.PROCESS_FAILURE)
def _note_death(task: RunTask, message: str) -> None:
    store, keys = Store(task.store), task.keys.split() if isinstance(task, Network) else []
    dropped = (key for key in store.missing(keys) if "started" in store.state(key) and not store.is_locked(key))
    name = task.key if isinstance(task, StageTask) else next(dropped, task.of_run)
    label = task.label if name == task.of_run else store.entry(name)["label"]
    say(message := message.replace(f"Task {task.task_id}", f"A process for {label}"))
    store.set_state(name, error=message, deaths=store.state(name).get("deaths", 0) + 1)


@cache
def _task_class(module: str, family: str) -> Any:
    """Made when it is needed, since every defined task slows the start of a command."""
    return type(family, (StageTask,), {"__module__": module})


@ON_DEFINITION.append
def _define_if_named(operator: Operator) -> None:
    """A command may run one stage alone."""
    if operator.kind != INLINE and f"Stage.{operator.family}" in sys.argv:
        _task_class(operator.module, operator.family)
