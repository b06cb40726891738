"""Processes that run one stage after another.

Luigi starts a process for each task. Most stages take less time than a fork of a process that holds numba, and far
less than starting Python where processes are spawned.
"""

import gc
import multiprocessing
import signal
import sys
import time
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection, wait
from types import SimpleNamespace
from typing import Any

import luigi
from luigi.worker import ContextManagedTaskProcess, TaskStatusReporter, fork_lock

from lateen.data.errors import InputError
from lateen.workflows.settings import say
from lateen.workflows.stages.operator import CHECKED, check_code
from lateen.workflows.stages.task import StageTask
from lateen.workflows.stages.workplace import load_kernels, warm_ups_here


class Runner:
    """One such process. To Luigi's worker it passes for the process of its latest task."""

    timeout_time = None
    status_reporter = SimpleNamespace(scheduler_messages=None)
    task: StageTask

    def __init__(self, scheduler: Any, worker: str, context: str | None) -> None:
        self.pipe, theirs = multiprocessing.Pipe()
        self.is_busy = False
        inheritance = partial(_inherit, warm_ups_here(), list(CHECKED.values()))
        arguments = (theirs, self.pipe, inheritance, scheduler, worker, context)
        self._process = multiprocessing.Process(target=_serve, args=arguments)
        with fork_lock:
            self._process.start()
        theirs.close()

    @property
    def exitcode(self) -> int | None:
        return self._process.exitcode

    def is_alive(self) -> bool:
        return self._process.is_alive()

    def terminate(self) -> None:
        self._process.terminate()

    def take(self, task: StageTask) -> None:
        self.task, self.is_busy = task, True
        with suppress(OSError):  # If it has just died, `outcome` tells.
            self.pipe.send(task)

    def outcome(self) -> Any:
        """What Luigi reports of the task, or None if the process died."""
        self.is_busy = False
        try:
            return self.pipe.recv()
        except (EOFError, OSError):
            self._process.join()
            return None

    def retire(self) -> None:
        """End the process, once it has finished its task."""
        with suppress(OSError):
            self.pipe.send(None)
        if not self.is_busy:
            self._process.join()


def _inherit(warm_ups: list[str], code: list[tuple[str, dict[str, Any]]]) -> None:
    """What a forked process has already, and a spawned one must get before its first stage."""
    load_kernels(warm_ups)
    for module, recipe in code:
        with suppress(InputError, ImportError):  # It shows again when its stage runs.
            check_code(module, recipe)


def _serve(pipe: Connection, parents: Connection, inherit: Any, scheduler: Any, worker: str, context: Any) -> None:
    parents.close()  # So that the pipe ends with the parent, however that ends.
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C is the parent's to report.
    gc.freeze()  # A collection would copy every inherited page.
    inherit()
    with suppress(EOFError, OSError):
        while task := pipe.recv():
            reporter = TaskStatusReporter(scheduler, task.task_id, worker, None)
            results = SimpleNamespace(put=pipe.send)
            ContextManagedTaskProcess(context, task, worker, results, reporter, check_unfulfilled_deps=False).run()
            sys.stdout.flush()


class PooledWorker(luigi.worker.Worker):
    """Luigi's worker, with a Runner for each of its `--workers`."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._pause = 0.0
        """How long to wait for a running stage before asking for other work."""
        self._runners: list[Runner] = []
        self._second_tries: set[str] = set()

    def __exit__(self, *exception: Any) -> None:
        super().__exit__(*exception)
        self._retire_runners()

    def _retire_runners(self) -> None:
        while self._runners:
            self._runners.pop().retire()

    def _run_task(self, task_id: str) -> None:
        task, config = self._scheduled_tasks[task_id], self._config
        usual = self.worker_processes > 1 and not (config.timeout or config.force_multiprocessing)
        if not (usual and isinstance(task, StageTask)) or task_id in self._running_tasks:
            super()._run_task(task_id)
            return
        free = (runner for runner in self._runners if runner not in self._running_tasks.values() and runner.is_alive())
        if not (runner := next(free, None)):
            self._runners.append(runner := Runner(self._scheduler, self._id, config.task_process_context))
        self._running_tasks[task_id] = runner
        runner.take(task)

    def _create_task_process(self, task: luigi.Task) -> Any:
        process = super()._create_task_process(task)
        process.check_unfulfilled_deps &= not isinstance(task, StageTask)  # A stage makes any input that has gone.
        return process

    def _handle_next_task(self) -> None:
        runners = (run for run in self._running_tasks.values() if isinstance(run, Runner))
        busy: dict[Any, Runner] = {runner.pipe: runner for runner in runners if runner.is_busy}
        ready = wait([*busy, self._task_result_queue._reader], self._pause) if busy else []
        for pipe in [pipe for pipe in ready if pipe in busy][:1]:
            task_id = (runner := busy.pop(pipe)).task.task_id
            if outcome := runner.outcome():
                self._task_result_queue.put(outcome)
            elif task_id not in self._second_tries:
                say(f"{runner.task.label}: its process ended with code {runner.exitcode}; trying once more")
                self._second_tries.add(task_id)
                del self._running_tasks[task_id]
                self._run_task(task_id)
                return
        # Luigi waits on its own queue alone, and would keep a finished stage waiting behind a task of another kind.
        if ready or not busy or any(map(_is_over, self._running_tasks.values())):
            super()._handle_next_task()


def _is_over(process: Any) -> bool:
    return not process.is_alive() or (process.timeout_time is not None and time.time() > process.timeout_time)
