"""The worker of the `luigi` command and of `luigi.build`: it runs the stages of its jobs, and then the jobs."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import luigi
from luigi.scheduler import Scheduler
from luigi.task_status import DONE, FAILED, PENDING, UNKNOWN

from lateen.workflows.settings import on_command_line, say
from lateen.workflows.stages.backlog import Backlog
from lateen.workflows.stages.connection import Connection
from lateen.workflows.stages.feeding import FeedingWorker
from lateen.workflows.stages.job import Job
from lateen.workflows.stages.stage import Stage
from lateen.workflows.stages.task import StageTask, StoreTask

RUNS = "lateen_runs"
"""What a worker tells the scheduler for the sake of `lateen join`: the store and the name of each of its runs."""

_SHOWN_WHOLE = 500  # For its graph view, luigid is told of all the stages of a job that has no more.


class Worker(FeedingWorker):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._jobs: dict[str, Job] = {}
        self._held: dict[Job, tuple[Backlog, Iterator[list[Stage]]]] = {}
        """The jobs that wait for their stages, with the rounds of them that are still to come."""
        self._released: list[Job] = []
        self._finished: set[Job] = set()

    def run(self) -> bool:
        succeeded = super().run()
        failed = self._settle()
        for job in self._jobs.values():
            job.announce()
        if failed:
            for task in (task for task in failed if task.task_id not in self._failed_here):
                say(f"{getattr(task, 'label', task.task_family)} failed on another worker: {task.last_error}")
            say(f"Failed tasks: {len(failed)}. `lateen status` lists them; the same command resumes the run.")
        return succeeded and not failed

    def __exit__(self, *exception: Any) -> None:
        super().__exit__(*exception)
        if self._backlogs:
            self._scheduler.add_worker(self._id, {RUNS: []})
        for job in self._jobs.values():
            job.close()
        if exception[0] is KeyboardInterrupt and on_command_line():
            say("Interrupted. The same command resumes the run.")
            sys.exit(130)

    def _add(self, task: luigi.Task, is_complete: Any) -> Iterator[luigi.Task]:
        if isinstance(task, Job):
            self._jobs[task.task_id] = task
        for need in super()._add(task, is_complete):
            if not (isinstance(need, StageTask) and self._must_wait(task) and not self._is_shown_whole(task)):
                yield need

    def _add_task(self, **task: Any) -> None:
        job = self._jobs.get(task["task_id"])
        if job and task["status"] == DONE:
            self._finished.add(job)
        if not (job and task["status"] == PENDING and self._must_wait(job)):
            super()._add_task(**task)
            return
        if job not in self._held:
            self._backlogs.append(backlog := Backlog(job.cache))
            self._held[job] = backlog, job.stages_in_rounds()
            self._retire_runners()  # They lack what the job has loaded and set.
            self._advertise()
        super()._add_task(**task | {"runnable": False, "deps": task["deps"] if self._is_shown_whole(job) else None})
        self._add_task_history[-1] = job, PENDING, True  # Or Luigi's summary would take it for missing data.

    def _must_wait(self, task: luigi.Task) -> bool:
        return isinstance(task, Job) and task not in self._released

    def _is_shown_whole(self, job: Any) -> bool:
        return isinstance(self._scheduler, Connection) and len(job.to_run) <= _SHOWN_WHOLE

    def _advertise(self) -> None:
        self._scheduler.add_worker(self._id, {RUNS: [[job.store, job.name_in_store] for job in self._held]})

    def _take_over(self, task: StoreTask) -> None:
        super()._take_over(task)
        self._advertise()  # The scheduler may have lost its state.

    def _replenish(self) -> None:
        for job, (backlog, rounds) in list(self._held.items()):
            with suppress(Exception):  # The job then asks for its further goals itself, and fails as any task does.
                while not backlog and (stages := next(rounds, None)) is not None:
                    backlog.extend((stage.key, [need.key for need in stage.needs()]) for stage in stages)
            if not backlog:
                del self._held[job]
                self._released.append(job)
                self.add(job)
                if not (self._held or self.worker_processes):  # With --workers 0 the stages were left to others.
                    self.worker_processes = 1

    def _count_moves(self) -> list[tuple[int, ...]]:
        return [*super()._count_moves(), (len(self._released),)]

    def _is_waiting(self) -> bool:
        if not self.worker_processes and any(map(self._has_failed, self._offered())):
            return False  # The worker that failed has left, and there may be no other.
        return super()._is_waiting() or any(not backlog.offered for backlog, _ in self._held.values())

    def _awaited(self) -> list[StoreTask]:
        jobs = (job for job in self._released if job not in self._finished)
        return super()._awaited() + [job for job in jobs if not (job.complete() or self._has_failed(job))]

    def _settle(self) -> list[StoreTask]:
        """Enter what other workers did in the history that Luigi's exit code is made from, and give the failures."""
        settled = {task for task, status, _ in self._add_task_history if status in (DONE, UNKNOWN)}
        rest = {task for task in [*self._scheduled_tasks.values(), *self._offered()] if task not in settled}
        finished = {task for task in rest if self._jobs and task.complete()}
        failed = [task for task in rest - finished if isinstance(task, StoreTask) and self._has_failed(task)]
        blocked = [job for job, (backlog, _) in self._held.items() if failed and backlog]
        self._add_task_history += [(task, DONE, False) for task in finished]
        self._add_task_history += [(task, FAILED, False) for task in [*failed, *blocked]]
        if failed or (self._jobs and rest == finished):
            self._get_work_response_history.clear()  # It would count as running whatever another worker once was.
        return failed


class _Factory(luigi.interface._WorkerSchedulerFactory):
    def create_local_scheduler(self) -> Scheduler:
        # Pruning visits every task at every step, and only a worker that stays to retry failures needs it.
        return Scheduler(prune_on_get_work=luigi.worker.worker().keep_alive, record_task_history=False)

    def create_remote_scheduler(self, url: str) -> Connection:
        return Connection(url)

    def create_worker(self, scheduler: Any, worker_processes: int, assistant: bool = False) -> Worker:
        if not isinstance(scheduler, Connection):  # No other worker could join.
            worker_processes = max(worker_processes, 1)
        return Worker(scheduler=scheduler, worker_processes=worker_processes, assistant=assistant)


def install() -> None:
    """`luigi.build` takes a factory as an argument, but the `luigi` command has only this one."""
    luigi.interface._WorkerSchedulerFactory = _Factory  # type: ignore[misc]
