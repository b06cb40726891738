"""The one Luigi task that runs a stage, with a thin subclass for each operator so that the graph view names it."""

import html
import multiprocessing
import shlex
import signal
import time
import traceback
from functools import cache
from typing import Any

import luigi

from lateen.data.errors import short_message
from lateen.workflows.settings import say, short_errors
from lateen.workflows.stages.operator import ON_DEFINITION, Operator
from lateen.workflows.stages.options import path_option
from lateen.workflows.stages.stage import INLINE
from lateen.workflows.stages.store import Store

_TASKS: dict[tuple[str, str], Any] = {}
_STATUS_SECONDS = 0.5


class StoreTask(luigi.Task):
    """What stages and jobs share: a lock in the store while they run, and a word there if they fail."""

    store: str

    @property
    def cache(self) -> Store:
        return Store(self.store)

    @property
    def name_in_store(self) -> str:
        raise NotImplementedError

    @property
    def command(self) -> str:
        """The command that runs this task again."""
        raise NotImplementedError

    @property
    def last_error(self) -> str | None:
        """Why its last try failed, on whichever worker."""
        return self.cache.state(self.name_in_store).get("error")

    def show_status(self, text: str, done: float | None) -> None:
        if self.set_status_message:
            self.set_status_message(html.escape(text))  # The scheduler shows it as HTML.
            if done is not None:
                self.set_progress_percentage(round(100 * done))


@StoreTask.event_handler(luigi.Event.START)
def _leave_ctrl_c_to_the_parent(task: StoreTask) -> None:
    if isinstance(multiprocessing.current_process(), luigi.worker.TaskProcess):
        signal.signal(signal.SIGINT, signal.SIG_DFL)


@StoreTask.event_handler(luigi.Event.FAILURE)
def _record_exception(task: StoreTask, error: BaseException) -> None:
    place = traceback.extract_tb(error.__traceback__)[-1]
    message = short_message(error) or f"{type(error).__name__}: {error} ({place.filename}:{place.lineno})"
    task.cache.set_state(task.name_in_store, error=message, command=task.command)


@StoreTask.event_handler(luigi.Event.PROCESS_FAILURE)
def _record_death(task: StoreTask, message: str) -> None:
    say(message)
    task.cache.set_state(task.name_in_store, error=message, command=task.command)


class StageTask(StoreTask):
    task_namespace = "Stage"  # So an operator `align` and a job `Align` can both exist.

    label = luigi.Parameter("", significant=False, description="The stage's name, for people.")
    key = luigi.Parameter(description="The hash of the stage's recipe, as `lateen status --stages` lists it.")
    store = path_option("", "The cache of stages. Default: $LATEEN_STORE, or .lateen.")

    @classmethod
    @cache
    def get_params(cls) -> Any:
        """Luigi searches the class for them a dozen times for each task."""
        return super().get_params()

    def __reduce__(self) -> tuple[Any, ...]:
        return task_for, (self.store, self.key)

    @property
    def name_in_store(self) -> str:
        return self.key

    @property
    def command(self) -> str:
        options = ["--key", self.key, "--store", str(self.cache.folder), "--local-scheduler"]
        return shlex.join(["luigi", "--module", self.task_module, self.task_family, *options])

    def requires(self) -> list["StageTask"]:
        with short_errors():
            return [task_for(str(self.cache.folder), key) for key in self.cache.entry(self.key)["needs"]]

    def output(self) -> luigi.LocalTarget:
        return luigi.LocalTarget(self.cache.value_file(self.key))

    def complete(self) -> bool:
        return self.cache.has(self.key)

    def run(self) -> None:
        self._started = self._shown = time.time()
        notes = self.cache.execute(self.key, self._hear)
        last_step = notes["trace"][-1] if notes["trace"] else {}
        figures = last_step | {name: value for name, value in notes.items() if isinstance(value, int | float)}
        self.show_status(f"{self.label}: {_worded(figures)}", 1 if self._shown > self._started else None)

    def _hear(self, done: float | None, figures: dict[str, Any]) -> None:
        if time.time() - self._shown >= _STATUS_SECONDS:
            done = None if done is None else float(done)
            self.cache.set_state(self.key, started=self._started, done=done, figures=_worded(figures))
            self.show_status(f"{self.label}: {_worded(figures)}", done)
            self._shown = time.time()


def _worded(figures: dict[str, Any]) -> str:
    return ", ".join(
        name.replace("cross_entropy", "cross-entropy").replace("_", " ")
        + (f" {value:.4f}" if isinstance(value, float) else f" {value}")
        for name, value in figures.items()
    )


def task_for(store: str, key: str) -> StageTask:
    """The task of a registered stage."""
    entry = Store(store).entry(key)
    operator = Operator.find(entry["module"], entry["recipe"]["operator"])
    return _TASKS[operator.module, operator.name](label=entry["label"], key=key, store=store)


def _define_task(operator: Operator) -> None:
    if operator.kind == INLINE or (operator.module, operator.name) in _TASKS:
        return
    family = operator.family
    # Luigi finds tasks by family, so an operator that is named like another takes its module's name too.
    if any(other.__name__ == family for other in _TASKS.values()):
        family = f"{operator.module.replace('.', '_')}_{operator.name}"
    members = {"__module__": operator.module, "__doc__": operator.__doc__}
    _TASKS[operator.module, operator.name] = type(family, (StageTask,), members)


ON_DEFINITION.append(_define_task)
