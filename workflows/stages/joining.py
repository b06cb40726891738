"""`lateen join`: a worker that takes stages of the runs that others have submitted to a scheduler.

The scheduler says only which runs there are. All else comes from the store, so no corpus file is needed.
"""

import os
import signal
import sys
import time
from collections import defaultdict
from typing import Any

from luigi.task_status import DONE
from luigi.worker import GetWorkResponse

from lateen.data.errors import InputError
from lateen.workflows.settings import say
from lateen.workflows.stages.backlog import Backlog
from lateen.workflows.stages.connection import Connection
from lateen.workflows.stages.feeding import FeedingWorker
from lateen.workflows.stages.operator import check_code
from lateen.workflows.stages.runs import Run, run_file, stage_status
from lateen.workflows.stages.store import Store
from lateen.workflows.stages.task import StageTask
from lateen.workflows.stages.worker import RUNS
from lateen.workflows.stages.workplace import Workplace, load_kernels

_LOOK_SECONDS = 0.5
_HEARTBEATS = 4  # A submitter gives one a second. The scheduler lists a killed one for another minute.


def join(scheduler: Connection, workers: int, patience: float, only: Store | None = None) -> list[StageTask]:
    """Work until the runs have ended, or none has come for `patience` seconds. Gives the stages that failed here."""
    lookout, ran = _Lookout(scheduler, only), 0
    runs, parting = lookout.wait_for_runs(patience), "No run came"
    while runs:
        with _JoinedWorker(runs, scheduler=scheduler, worker_processes=workers) as worker:
            worker.run()
        ran += worker.ran
        if worker.failures:
            return worker.failures
        if not worker.left_runs:  # It was disabled on the scheduler's page, or sent SIGUSR1.
            runs, parting = [], "Given no more work"
        elif all(run.has_ended for run in worker.left_runs):
            runs, parting = lookout.runs() if scheduler.answers() else [], "The work is done"
        else:
            say(f"The submitter has stopped. Waiting {patience:g} seconds for its command to be given again.")
            runs, parting = lookout.wait_for_runs(patience), "No run came"
    say(f"{parting}. Stages run here: {ran}")
    return []


class _JoinedRun:
    """Another process's run, whose code has been found to be the same as here."""

    def __init__(self, store: Store, name: str) -> None:
        self.backlog, self._file, self._stamp = Backlog(store), run_file(store, name), 0
        self.run = Run.load(self._file)
        workplace = Workplace(**self.run.workplace)
        workplace.adopt()
        self.catch_up()
        say(f"Joining {self.run.task} for {self.run.out}")
        load_kernels(workplace.warm_ups)

    @property
    def is_live(self) -> bool:
        return self.run.is_running(self.backlog.store)

    @property
    def has_ended(self) -> bool:
        statuses = {stage_status(self.backlog.store, key) for key in self.backlog.keys}
        return statuses <= {"done"} or "failed" in statuses

    def catch_up(self) -> None:
        """Take on the stages that the submitter has added since the last look."""
        if (stamp := self._file.stat().st_mtime_ns) != self._stamp:
            self.run, self._stamp = Run.load(self._file), stamp
            entries = {key: self.backlog.store.entry(key) for key in self.run.to_run}
            for entry in entries.values():
                _check(entry)
            self.backlog.extend((key, entry["needs"]) for key, entry in entries.items())


def _check(entry: dict[str, Any]) -> None:
    try:
        check_code(entry["module"], entry["recipe"])
    except ImportError as error:
        raise InputError(f"{entry['label']}: {error}; put the submitter's module on PYTHONPATH here") from None
    except InputError:
        name = f"{entry['module']}.{entry['recipe']['operator']}"
        raise InputError(f"{name}, or what it uses, is missing here or differs from the submitter's") from None


class _Lookout:
    """Finds the runs whose submitters live."""

    def __init__(self, scheduler: Connection, only: Store | None) -> None:
        self._scheduler, self._only = scheduler, only
        self._heartbeats: dict[tuple[str, str], set[float]] = defaultdict(set)
        self._passed_over: set[str] = set()
        self._doubted = 0.0

    def wait_for_runs(self, patience: float) -> list[_JoinedRun]:
        """A run that is announced but cannot be found is waited for until it is clear why."""
        if hasattr(signal, "SIGUSR1"):  # Luigi's way to ask a worker to leave.
            signal.signal(signal.SIGUSR1, lambda *_: sys.exit())
        deadline = time.monotonic() + patience
        while not (runs := self.runs()) and time.monotonic() < max(deadline, self._doubted + _HEARTBEATS / 2):
            time.sleep(_LOOK_SECONDS)
        return runs

    def runs(self) -> list[_JoinedRun]:
        found = {}
        for worker in self._scheduler.worker_list(include_running=False):
            for store, name in ((Store(folder), name) for folder, name in worker.get(RUNS, [])):
                if name in found or not self._is_trusted(store, name):
                    continue
                if store.is_leased_by(name):
                    found[name] = _JoinedRun(store, name)
                else:
                    self._doubt(store, name, worker)
        return list(found.values())

    def _is_trusted(self, store: Store, name: str) -> bool:
        """A run names code to import, and anyone who reaches the scheduler can announce one."""
        if self._only:
            return store.folder.resolve() == self._only.folder.resolve()
        file = run_file(store, name)
        if not os.path.isfile(file) or file.stat().st_uid == os.getuid():  # noqa: PTH113 (false if it is forbidden)
            return True
        if name not in self._passed_over:
            say(f"Passing over another user's run. To work on it, give --store {store.folder}")
        self._passed_over.add(name)
        return False

    def _doubt(self, store: Store, name: str, worker: dict[str, Any]) -> None:
        if worker["last_active"] not in (heartbeats := self._heartbeats[worker["name"], name]):
            heartbeats.add(worker["last_active"])
            self._doubted = time.monotonic()
        if len(heartbeats) < _HEARTBEATS:
            return
        if os.path.isfile(run_file(store, name)):  # noqa: PTH113
            raise InputError(f"{store.folder}: the submitter's locks do not show here; share it with support for flock")
        raise InputError(f"{store.folder}: the submitter's store is not here; mount it at the same path")


class _JoinedWorker(FeedingWorker):
    def __init__(self, runs: list[_JoinedRun], **options: Any) -> None:
        super().__init__(**options)
        self._runs, self._checked = runs, time.monotonic()
        self._backlogs += [run.backlog for run in runs]
        self.ran = 0
        self.left_runs: list[_JoinedRun] = []
        """Those whose submitters have gone."""

    @property
    def failures(self) -> list[StageTask]:
        return [self._scheduled_tasks[task_id] for task_id in sorted(self._failed_here)]

    def _add_task(self, **task: Any) -> None:
        super()._add_task(**task)
        self.ran += task["status"] == DONE and task["task_id"] in self._running_tasks
        if self._failed_here:  # The fault may be this machine's, which would then fail every stage.
            self._start_phasing_out()

    def _is_waiting(self) -> bool:
        return True

    def _get_work(self) -> GetWorkResponse:
        self._offer(0)
        if any(self._backlogs):
            return super()._get_work()
        self._pause = _LOOK_SECONDS / 5  # More stages would show in the store, and the scheduler may be shut down.
        return GetWorkResponse(None, [], 0, 0, 0, None)

    def _replenish(self) -> None:
        if time.monotonic() - self._checked >= _LOOK_SECONDS and not self._stop_requesting_work:
            self._checked = time.monotonic()
            for run in self._runs:
                if run.is_live:
                    run.catch_up()
                else:  # Any other runs are joined afresh, with those that have come since.
                    self.left_runs.append(run)
                    self._start_phasing_out()
