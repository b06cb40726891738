"""`lateen join`. The scheduler says only which runs there are; the store's locks share out their stages."""

import multiprocessing
import os
import signal
import time
from collections.abc import Iterator
from functools import cache
from typing import Any

from lateen.data.errors import InputError, one_line
from lateen.workflows.stages.command.on_dask import cluster_named, on_dask
from lateen.workflows.stages.command.progress import Watch, end_watch
from lateen.workflows.stages.command.scheduler_client import ask_scheduler
from lateen.workflows.stages.command.workplace import adopt
from lateen.workflows.stages.messages import say
from lateen.workflows.stages.network.operator import check_code
from lateen.workflows.stages.store.backlog import Backlog
from lateen.workflows.stages.store.runs import RunRecord
from lateen.workflows.stages.store.store import Store

_say_once = cache(say)


def join(url: str, workers: int, patience: float, only: Store | None = None) -> bool:
    """Work until the runs have ended, or none has come for `patience` seconds. False if a stage failed here."""
    ran, failed, leaving = (multiprocessing.Value("i", 0) for _ in range(3))
    signal.signal(signal.SIGUSR1, lambda *_: setattr(leaving, "value", 1))  # Luigi's way to ask a worker to leave.
    deadline, parting = time.monotonic() + patience, "No run came"
    while not (leaving.value or failed.value) and ((runs := _live_runs(url, only)) or time.monotonic() < deadline):
        if not runs:
            time.sleep(0.5)
            continue
        for name, store in runs.items():
            say(f"Joining {(run := _adopted(store, name)).task} for {run.out}")
            Watch(run)
        shared = runs, ran, failed, leaving
        others = [multiprocessing.Process(target=_work, args=shared, daemon=True) for _ in range(workers - 1)]
        for process in others:
            process.start()
        _work(*shared)
        for process in others:
            process.join()
        end_watch(*runs)
        left = [RunRecord.load(store, name) for name, store in runs.items() if not store.is_leased_by(name)]
        if stopped := any(run.outcome == "unfinished" and run.store.missing(run.to_run) for run in left):
            say(f"The submitter has stopped. Waiting {patience:g} seconds for its command to be given again.")
        deadline, parting = (time.monotonic() + patience, "No run came") if stopped else (0, "The work is done")
    say(f"{'Leaving' if leaving.value or failed.value else parting}. Stages run here: {ran.value}")
    return not failed.value


def _adopted(store: Store, name: str) -> RunRecord:
    adopt((run := RunRecord.load(store, name)).workplace)
    for entry in map(store.entry, run.to_run):
        check_code(entry["module"], entry["recipe"], "is missing here or differs from the submitter's")
    return run


def _work(runs: dict[str, Store], ran: Any, failed: Any, leaving: Any) -> None:
    """Take a stage of each run in turn, until one's submitter has gone."""
    if multiprocessing.parent_process():
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C is the parent's to report.
    try:
        with on_dask(cluster_named()):
            for keys in zip(*(_steps(store, name) for name, store in runs.items()), strict=True):
                with ran.get_lock():
                    ran.value += sum(map(bool, keys))
                if leaving.value or failed.value or not all(store.is_leased_by(name) for name, store in runs.items()):
                    return
    except Exception as error:  # The fault may be this machine's, which would then fail every stage.
        failed.value = 1
        say(f"{getattr(error, '__notes__', ['A stage'])[-1]} failed here, so this worker leaves: {one_line(error)}")


def _steps(store: Store, name: str) -> Iterator[str | None]:
    _adopted(store, name)  # A spawned process has inherited nothing.
    backlog = Backlog(store)
    while True:
        yield None
        yield from backlog.catch_up(name).work()
        time.sleep(0.05)


def _live_runs(url: str, only: Store | None) -> dict[str, Store]:
    """A run names code to import, and anyone who reaches the scheduler can announce one, so its owner is checked."""
    runs = {}
    for task in (ask_scheduler(url, "task_list", search="Run.Network(") or {}).values():
        store, name = Store(task["params"]["store"]), task["params"]["of_run"]
        if task["status"] not in ("PENDING", "RUNNING") or (only and only.folder.resolve() != store.folder.resolve()):
            continue
        is_here = os.path.isfile(file := store.runs / f"{name}.json")  # noqa: PTH113 (false if it is forbidden)
        if is_here and not only and file.stat().st_uid != os.geteuid():
            _say_once(f"Passing over another user's run. To work on it, give --store {store.folder}")
        elif task["resources"]:
            _say_once(f"Passing over {name}, whose `resources` only the submitter's workers can ask for")
        elif name in runs or store.is_leased_by(name):
            runs[name] = store
        elif _is_alive(url, task["workers"]) and not store.is_leased_by(name):
            fault = "locks do not show here; share it with flock, and" if is_here else "store is not here; mount it"
            raise InputError(f"{store.folder}: the submitter's {fault} at the same path")
    return runs


def _is_alive(url: str, names: list[str]) -> bool:
    """Whether these workers are still heard from, as each is once a second. A killed one is listed for a minute."""

    def heard(pause: float) -> list[float]:
        time.sleep(pause)
        return [worker["last_active"] for worker in ask_scheduler(url, "worker_list") or [] if worker["name"] in names]

    return bool(names) and heard(0) != heard(1.5) != heard(1.5) != []
