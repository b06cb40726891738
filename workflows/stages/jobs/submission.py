"""A plan on its way to results: known by a key, entered in the store, and written to `--out`."""

import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from lateen.data.errors import InputError
from lateen.workflows.messages import say
from lateen.workflows.on_dask import on_dask
from lateen.workflows.stages.command.progress import Watch
from lateen.workflows.stages.command.workplace import workplace
from lateen.workflows.stages.jobs.inputs import Stamp, stamp_of
from lateen.workflows.stages.jobs.plan import Plan, Results
from lateen.workflows.stages.network.stage import Stage, walk
from lateen.workflows.stages.store.out_folder import OutFolder
from lateen.workflows.stages.store.runs import RunRecord, run_name
from lateen.workflows.stages.store.store import Store


@dataclass(frozen=True)
class Submission:
    plan: Plan
    key: str
    """A hash of the job's code, options, inputs and goals."""
    task: str
    module: str
    command: str
    store: Store
    out: OutFolder
    inputs: dict[str, Stamp]
    digests: dict[str, str]
    """Of each input file."""

    @property
    def name(self) -> str:
        return run_name(self.store, self.out.folder, self.key)

    def is_outdated(self) -> bool:
        with suppress(InputError, OSError):
            return any(stamp_of(spec) != stamp for spec, stamp in self.inputs.items())
        return True

    def start(self, writes: Sequence[str], attempt: str = "") -> None:
        """Refuse a run that could not end well, or enter it in the store afresh. An `attempt` is watched from now."""
        self.out.refuse_overwriting(map(Path, [*self.inputs, *self.digests]), writes)
        with on_dask(self.plan.dask):
            _check_writable(self.store.stages, "--store")
            _check_writable(self.out.folder, "--out")
        run = RunRecord(
            self.name, self.task, self.key, str(self.out.folder), self.command, str(Path.cwd()), time.time()
        )
        self.enter(self.plan.goals, run, attempt)

    def enter(self, goals: Sequence[Stage], new_run: RunRecord | None = None, attempt: str = "") -> None:
        """Put the goals' recipes in the store and in the run's record, and load the kernels if any stage is missing."""
        with self.store.holding(goals, self.name) as missing:
            for name in self.store.failures({self.name, *missing}):
                self.store.state_file(name).unlink(missing_ok=True)  # Any error found later is then news.
            run = (new_run or RunRecord.load(self.store, self.name)).including(walk(goals), [*missing])
            if new_run:
                run.save(self.store)
                say(f"{len(run.tasks)} stages: {len(run.tasks) - len(missing)} cached, {len(missing)} to run")
            if missing:
                self.plan.warm_up()
            replace(run, workplace=workplace(self.module)).save(self.store)
            if attempt:
                Watch(self.store, self.name, attempt)

    def results(self) -> Results:
        results = self.plan.results(self.store)
        results.report.provenance(self.command, self.digests)
        return results

    def publish(self, results: Results, out: OutFolder) -> None:
        contents = results.contents()
        out.refuse_overwriting(map(Path, [*self.inputs, *self.digests]), contents)
        out.publish(self.key, results.summary, contents)


def _check_writable(folder: Path, option: str) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"{folder}: cannot write here ({error.strerror}); choose another {option}") from None
