"""Luigi's worker and its line to `luigid`, made to see a run through.

Luigi's own worker quits once the scheduler has nothing for it: when `luigid` has restarted, when another run has a
shared stage in hand, or when a killed run seems to. This one waits, and tells the scheduler of its tasks again.
"""

import sys
import time
from typing import Any

import luigi
from luigi.rpc import RemoteScheduler, RPCError
from luigi.scheduler import Scheduler
from luigi.task_status import DONE, FAILED

from lateen.workflows.settings import on_command_line, say
from lateen.workflows.stages.job import Job
from lateen.workflows.stages.progress import Progress
from lateen.workflows.stages.task import StoreTask

_ROUND_SECONDS = 0.5
_IDLE_ROUNDS = 30  # Longer than the ten seconds for which a plain luigid refuses to run a task again.
_OUTAGE_SECONDS = 300
_DISPENSABLE = ("ping", "set_task_status_message", "set_task_progress_percentage")


class Worker(luigi.worker.Worker):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._roots: list[luigi.Task] = []
        self._working = False

    def add(self, task: luigi.Task, *args: Any, **kwargs: Any) -> bool:
        if not self._working:
            self._roots.append(task)
        return super().add(task, *args, **kwargs)

    def run(self) -> bool:
        self._working = True
        with Progress((job.cache, stage) for job in self._jobs() for stage in job.to_run):
            succeeded = self._see_through()
        for job in self._jobs():
            job.announce()
        if failures := sum(isinstance(task, StoreTask) for task in self._reported(FAILED) - self._reported(DONE)):
            say(f"Failed tasks: {failures}. `lateen status` lists them; the same command resumes the run.")
        return succeeded

    def __exit__(self, kind: type[BaseException] | None, *rest: Any) -> None:
        super().__exit__(kind, *rest)
        for job in self._jobs():
            job.close()
        if kind is KeyboardInterrupt and on_command_line():
            say("Interrupted. The same command resumes the run.")
            sys.exit(130)

    def _jobs(self) -> list[Job]:
        return [
            task for task in dict.fromkeys([*self._scheduled_tasks.values(), *self._roots]) if isinstance(task, Job)
        ]

    def _reported(self, status: str) -> set[luigi.Task]:
        return {task for task, reported, _ in self._add_task_history if reported == status}

    def _see_through(self) -> bool:
        idle, seen = 0, None
        while (succeeded := super().run()) and self._is_left_waiting() and idle < _IDLE_ROUNDS:
            elsewhere = {
                task["task_id"]: task["worker"] for task in self._get_work_response_history[-1]["running_tasks"]
            }
            before, seen = seen, (len(self._reported(DONE)), elsewhere)
            moving = seen != before or any(map(self._is_alive, elsewhere)) or self._scheduler.is_paused()["paused"]
            idle = 0 if moving else idle + 1
            time.sleep(_ROUND_SECONDS)
            if idle % 2:
                self._take_over(elsewhere)
        if self._roots and self._reported(DONE).issuperset(self._roots):
            self._credit_other_workers()
        return succeeded

    def _is_left_waiting(self) -> bool:
        willing = self.add_succeeded and self.worker_processes > 0 and not self._stop_requesting_work
        return willing and any(isinstance(task, StoreTask) for task in set(self._roots) - self._reported(DONE))

    def _is_alive(self, task_id: str) -> bool:
        task = self._scheduled_tasks[task_id]
        return not isinstance(task, StoreTask) or task.cache.is_locked(task.name_in_store)

    def _take_over(self, abandoned: dict[str, str]) -> None:
        """If a task's worker lives after all, the task's lock still keeps it from running twice."""
        for task_id, worker in abandoned.items():
            self._scheduler.add_task(task_id=task_id, worker=worker, status=FAILED, runnable=False)
        for root in self._roots:
            self.add(root)

    def _credit_other_workers(self) -> None:
        """Luigi's exit code would count as not run whatever another worker ran."""
        self._get_work_response_history.clear()
        others = set(self._scheduled_tasks.values()) - self._reported(DONE)
        self._add_task_history += [(task, DONE, False) for task in others if task.complete()]


class Connection(RemoteScheduler):
    """Fails at once if there is no scheduler to begin with, and waits for one that goes away later."""

    def __init__(self, url: str) -> None:
        super().__init__(url)
        self._rpc_retry_attempts, self._rpc_log_retries, self._patience = 1, False, 0
        self._request("/api/is_paused", {})
        self._patience = _OUTAGE_SECONDS

    def _fetch(self, url_suffix: str, body: Any) -> str:
        for waited in range(self._patience + 1):
            time.sleep(min(waited, 1))
            try:
                return super()._fetch(url_suffix, body)
            except RPCError:
                if url_suffix.endswith(_DISPENSABLE):
                    return '{"response": null}'
                if self._patience and not waited:
                    say(f"The scheduler at {self._url} has gone; waiting {self._patience // 60} minutes for it.")
        message = f"No scheduler answers at {self._url}. Add --local-scheduler, or start one with `lateen ui`."
        raise (SystemExit if on_command_line() else RPCError)(message)


class _Factory(luigi.interface._WorkerSchedulerFactory):
    def create_local_scheduler(self) -> Scheduler:
        # Pruning visits every task at every step, and only a worker that stays to retry failures needs it.
        return Scheduler(prune_on_get_work=luigi.worker.worker().keep_alive, record_task_history=False)

    def create_remote_scheduler(self, url: str) -> Connection:
        return Connection(url)

    def create_worker(self, scheduler: Any, worker_processes: int, assistant: bool = False) -> Worker:
        return Worker(scheduler=scheduler, worker_processes=worker_processes, assistant=assistant)


def install() -> None:
    """`luigi.build` takes a factory as an argument, but the `luigi` command has only this one."""
    luigi.interface._WorkerSchedulerFactory = _Factory  # type: ignore[misc]
