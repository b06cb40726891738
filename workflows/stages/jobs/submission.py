"""A plan on its way to results: entered in the store, and written to `--out`."""

import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from lateen.data.errors import InputError
from lateen.workflows.stages.command import progress, workplace
from lateen.workflows.stages.command.on_dask import on_dask
from lateen.workflows.stages.jobs.inputs import Inputs
from lateen.workflows.stages.jobs.notices import untold
from lateen.workflows.stages.jobs.plan import Plan, Results
from lateen.workflows.stages.messages import say
from lateen.workflows.stages.network.stage import Stage, walk
from lateen.workflows.stages.store.out_folder import OutFolder
from lateen.workflows.stages.store.runs import RunRecord


@dataclass(frozen=True)
class Submission:
    plan: Plan
    inputs: Inputs
    run: RunRecord  # With no stages yet.
    module: str
    notices: list[str]  # What was amiss in the inputs.

    def start(self, writes: Sequence[str], attempt: str = "", row: str = "") -> None:
        """Refuse a run that could not end well, or enter it in the store. One with a `row` is watched from now."""
        self.run.folder.refuse_overwriting(self.inputs.paths, writes)
        with on_dask(self.plan.dask):
            _check_writable(self.run.store.stages, "--store")
            _check_writable(Path(self.run.out), "--out")
        with self.run.store.leasing(self.run.name):
            self.enter(self.plan.goals, replace(self.run, started=float(attempt or time.time())))
            if row:
                progress.Watch(self.run, attempt, row)

    def enter(self, goals: Sequence[Stage], new_run: RunRecord | None = None) -> None:
        """Put the goals' recipes in the store and in the run's record, and load the kernels if any stage is missing."""
        store, stages = self.run.store, walk(goals)
        run = new_run or RunRecord.load(store, self.run.name)
        tasks = run.tasks | {stage.key: stage.label for stage in stages if stage.is_task and stage.key not in run.tasks}
        (run := replace(run, tasks=tasks, inputs=sorted({*run.inputs, *(s.key for s in stages)} - {*tasks}))).save()
        missing = store.register(goals)
        for name in store.failures({run.name, *missing}):
            store.file(name, "state.json").unlink(missing_ok=True)  # Any error found later is then news.
        if new_run:
            store.file(run.name, "state.txt").unlink(missing_ok=True)
            say(f"{len(tasks)} stages: {len(tasks) - len(missing)} cached, {len(missing)} to run")
        if missing:
            self.plan.warm_up()
        replace(run, to_run=[*dict.fromkeys(run.to_run + missing)], workplace=workplace.here(self.module)).save()

    def results(self) -> Results:
        with untold():  # A report reads parts of the input again.
            results = self.plan.results(self.run.store)
        if self.notices:
            results.scores["notices"] = self.notices
            results.report.heading("Notices about the input")
            results.report.code("\n".join(self.notices))
        results.report.provenance(self.run.anywhere(self.run.command), self.inputs.digests)
        return results

    def publish(self, results: Results, out: OutFolder) -> None:
        out.refuse_overwriting(self.inputs.paths, contents := results.contents())
        out.publish(self.run.key, results.summary, contents)


def _check_writable(folder: Path, option: str) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"{folder}: cannot write here ({error.strerror}); choose another {option}") from None
