"""The one Luigi task that runs a stage, with a thin subclass for each operator so that the graph view names it."""

import html
import time
from typing import Any

import luigi

from lateen.workflows.stages import progress
from lateen.workflows.stages.operator import ON_DEFINITION, Operator
from lateen.workflows.stages.options import path_option
from lateen.workflows.stages.stage import INLINE
from lateen.workflows.stages.store import Store, default_store

_TASKS: dict[Operator, type["StageTask"]] = {}
_STATUS_SECONDS = 0.5


class StageTask(luigi.Task):
    label = luigi.Parameter("", significant=False, description="The stage's name, for people.")
    key = luigi.Parameter(description="The hash of the stage's recipe in the store.")
    store = path_option(default_store(), "The cache of stages.")

    _status_sent = 0.0

    def __reduce__(self) -> tuple[Any, ...]:
        return task_for, (self.store, self.key)

    def requires(self) -> list["StageTask"]:
        return [task_for(self.store, key) for key in Store(self.store).entry(self.key)["needs"]]

    def output(self) -> luigi.LocalTarget:
        return luigi.LocalTarget(Store(self.store).value_file(self.key))

    def run(self) -> None:
        Store(self.store).execute(self.key, self._show_status)
        progress.advance(self.label)

    def _show_status(self, done: float | None, figures: dict[str, Any]) -> None:
        if time.monotonic() - self._status_sent < _STATUS_SECONDS or not getattr(self, "set_status_message", None):
            return
        self._status_sent = time.monotonic()
        parts = (
            f"{name.replace('_', '-')} {round(v, 4) if isinstance(v, float) else v}" for name, v in figures.items()
        )
        # The scheduler shows this as HTML.
        self.set_status_message(html.escape(f"{self.label}: {', '.join(parts)}"))
        if done is not None:
            self.set_progress_percentage(round(100 * done))


def task_for(store: str, key: str) -> StageTask:
    """The task of a registered stage."""
    cache = Store(store)
    return _TASKS[cache.operator(key)](label=cache.entry(key)["label"], key=key, store=store)


def _define_task(operator: Operator) -> None:
    if operator.kind == INLINE:
        return
    family = operator.family
    # Luigi finds tasks by family, so a user's operator that is named like another takes its module's name too.
    if any(other.family == family and other.module != operator.module for other in _TASKS):
        family = f"{operator.module.replace('.', '_')}_{family}"
    _TASKS[operator] = type(family, (StageTask,), {"__module__": operator.module, "__doc__": operator.__doc__})


ON_DEFINITION.append(_define_task)
