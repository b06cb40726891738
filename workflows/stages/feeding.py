"""A worker that feeds the scheduler from backlogs, and sees them through.

Luigi's scheduler visits every pending task at every step, so it is told of a stage only once that can run. And
Luigi's own worker quits when the scheduler has nothing for it: when `luigid` has restarted, when another worker has
a stage in hand, or when a killed one seems to. This one waits, and takes over what nobody is working on.
"""

import time
from collections.abc import Iterator
from typing import Any

import luigi
from luigi.task_status import FAILED
from luigi.worker import GetWorkResponse

from lateen.workflows.stages.backlog import Backlog
from lateen.workflows.stages.pool import PooledWorker
from lateen.workflows.stages.progress import Progress
from lateen.workflows.stages.task import StageTask, StoreTask, task_for

_SPARE_STAGES = 4
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.02, 0.5
_WATCH_SECONDS = 1
_FUTILE_WATCHES = 15  # Longer than the ten seconds for which a plain luigid refuses to run a task again.


class FeedingWorker(PooledWorker):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._backlogs: list[Backlog] = []
        self._told: set[str] = set()
        """The tasks that the scheduler knows of from this worker."""
        self._failed_here: set[str] = set()
        self._running_anywhere: dict[str, str] = {}
        self._unattended: set[StoreTask] = set()
        self._watched, self._futile_watches = 0.0, 0

    def run(self) -> bool:
        with Progress(self._backlogs):
            succeeded = super().run()
            while self._is_waiting() and not self._stop_requesting_work and self._futile_watches < _FUTILE_WATCHES:
                time.sleep(self._pause)
                succeeded &= super().run()
        return succeeded

    def _replenish(self) -> None:
        """Add whatever work has become known."""

    def _is_waiting(self) -> bool:
        return bool(self._awaited())

    def _awaited(self) -> list[StoreTask]:
        """The unfinished tasks that could be running now."""
        return [task for task in self._offered() if not self._has_failed(task)]

    def _offered(self) -> list[StoreTask]:
        return [task_for(str(backlog.store.folder), key) for backlog in self._backlogs for key in backlog.offered]

    def _has_failed(self, task: StoreTask) -> bool:
        return task.task_id in self._failed_here or task.last_error is not None

    def _add(self, task: luigi.Task, is_complete: Any) -> Iterator[luigi.Task]:
        needs = super()._add(task, is_complete)
        return (need for need in needs if not (isinstance(need, StageTask) and need.task_id in self._told))

    def _add_task(self, **task: Any) -> None:
        self._told.add(task["task_id"])
        if task["status"] == FAILED:
            self._failed_here.add(task["task_id"])
        super()._add_task(**task)

    def _get_work(self) -> GetWorkResponse:
        if self._stop_requesting_work:
            return super()._get_work()
        limit = len(self._running_anywhere) + _SPARE_STAGES
        self._offer(limit)
        while (work := super()._get_work()).task_id is None and self.worker_processes:
            limit = max((len(backlog.offered) for backlog in self._backlogs), default=0) + _SPARE_STAGES
            if not self._offer(limit):
                break
        self._running_anywhere = {task["task_id"]: task["worker"] for task in work.running_tasks or []}
        if work.task_id:
            self._pause, self._futile_watches = _SHORTEST_PAUSE, 0
        else:
            self._pause = min(max(1.5 * self._pause, _SHORTEST_PAUSE), _LONGEST_PAUSE)
        self._watch(is_idle=work.task_id is None)
        return work

    def _offer(self, limit: int) -> bool:
        """Tell the scheduler of stages that can run. False if nothing has moved."""
        before = self._count_moves()
        for backlog in self._backlogs:
            for task in (task_for(str(backlog.store.folder), key) for key in backlog.offer(limit)):
                if task.task_id not in self._told and not self._has_failed(task):
                    self.add(task)
        self._replenish()
        return self._count_moves() != before

    def _count_moves(self) -> list[tuple[int, ...]]:
        return [(len(backlog.keys), len(backlog.offered), len(backlog.done)) for backlog in self._backlogs]

    def _watch(self, is_idle: bool) -> None:
        """A task that could run, but whose lock is twice found free, was lost by a killed worker or scheduler."""
        if time.monotonic() - self._watched < _WATCH_SECONDS:
            return
        awaited = {task for task in self._awaited() if is_idle or task.task_id in self._running_anywhere}
        others = (task for task in awaited if task.task_id not in self._running_tasks)
        unattended = {task for task in others if not task.cache.is_locked(task.name_in_store)}
        for task in unattended & self._unattended:
            self._take_over(task)
        stuck = is_idle and self.worker_processes and awaited and awaited == unattended == self._unattended
        futile = stuck and not self._scheduler.is_paused()["paused"]
        self._futile_watches = self._futile_watches + 1 if futile else 0
        self._unattended, self._watched = unattended, time.monotonic()

    def _take_over(self, task: StoreTask) -> None:
        """If its worker lives after all, the task's lock still keeps it from running twice."""
        if worker := self._running_anywhere.get(task.task_id):
            self._scheduler.add_task(task_id=task.task_id, worker=worker, status=FAILED, runnable=False)
        for need in task.deps():
            if need.complete():  # Its worker may have been killed before it could say so.
                self._scheduler.mark_as_done(need.task_id)
        self._told.clear()
        self.add(task)
        self._pause = _SHORTEST_PAUSE
