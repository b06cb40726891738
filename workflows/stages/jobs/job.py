"""The base of every task that users name: it plans a network, yields its stages, and writes `--out`."""

import copy
import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any, ClassVar

import luigi

from lateen.data.errors import InputError
from lateen.data.records import fingerprint
from lateen.data.versions import versions
from lateen.workflows.stages import options
from lateen.workflows.stages.command import own_command, progress, settings
from lateen.workflows.stages.command.on_dask import on_dask
from lateen.workflows.stages.command.scheduler_client import explained
from lateen.workflows.stages.jobs import notices, origin, tasks
from lateen.workflows.stages.jobs.inputs import INPUTS, Inputs, have_changed, input_file, input_files
from lateen.workflows.stages.jobs.plan import Plan, Results
from lateen.workflows.stages.jobs.submission import Submission
from lateen.workflows.stages.messages import show
from lateen.workflows.stages.network.code_digest import code_digest
from lateen.workflows.stages.network.operator import CHECKED
from lateen.workflows.stages.network.stage import Stage, seeding, setting
from lateen.workflows.stages.store.out_folder import OutFolder
from lateen.workflows.stages.store.runs import RunRecord
from lateen.workflows.stages.store.store import Store

_NO_EDITS: set[tuple[str, str]] = set()  # A job's code before and after it ran, and perhaps filled a memo.
_WHERE = ("out", "store", "attempt")  # The options that say where a job runs, and not what it computes.


class _Filled(str):
    """A value that Lateen chose for one job. A clone gets its own."""


class Job(settings.LateenTask):
    """Subclasses give `plan`, or more simply `goals` and `results`. They find every input through `input_files`."""

    out = options.path_option("", "The folder for the results. Default: runs/<task>, in a pipeline runs/<task>-<hash>.")
    store = options.path_option("", "The cache of stages. Default: $LATEEN_STORE, or .lateen.")
    seed = options.number_option(0, "Seeds every random choice.")
    attempt = options.text_option("")  # Of a command's own job, which the scheduler never takes for an earlier one.

    writes: ClassVar[tuple[str, ...]] = ()  # The files of `--out` besides `report.html` and `scores.json`.
    goals: Callable[[], Sequence[Stage]]  # Reads the inputs, and gives the stages that `results` finds in `planned`.
    results: Callable[[Store], Results]
    input_files, input_file = staticmethod(input_files), staticmethod(input_file)

    _submission: Submission | None = None
    _workers: int | None = None
    _code, _started, _is_recalled = "", False, False

    def plan(self) -> Plan:
        return Plan(self.goals(), self.results)

    def _as_requested(self) -> list[Any]:
        """All that the plan is made from, besides code and `input_files`. It must be quick to find."""
        return [self.task_family, _digest_of(self.get_params(), self.param_kwargs), self.out, self.store]

    @property
    def planned(self) -> Sequence[Stage]:
        return (self._submission or self.submission()).plan.goals

    @classmethod
    def get_param_values(cls, params: Any, args: Any, kwargs: Any) -> list[tuple[str, Any]]:
        """With the default folders filled in: `runs/<task>` for a command's own job, and one by its options if not."""
        given = {name: value for name, value in kwargs.items() if not (name in _WHERE and isinstance(value, _Filled))}
        values = dict(super().get_param_values(params, args, given))
        if attempt := own_command.claim(cls, digest := _digest_of(params, values)):
            values["attempt"] = _Filled(attempt)
        folder = Path("runs", cls.__name__.lower() + ("" if attempt else f"-{digest[:8]}")).absolute()
        values |= {"out": values["out"] or _Filled(folder), "store": values["store"] or str(Store().folder)}
        return list(values.items())

    def clone(self, cls: Any = None, **kwargs: Any) -> Any:
        """Another job gets its own `out`."""
        return super().clone(cls, **({"out": ""} if (cls or kwargs) and issubclass(cls or Job, Job) else {}) | kwargs)

    def submission(self, planner: Callable[[Any], Plan] = lambda job: job.plan()) -> Submission:
        """Plan afresh. That is done on a copy, since Luigi hands out one instance for equal options."""
        vars(job := copy.copy(self)).update(options.made_by_requirements(self))
        with setting(INPUTS, inputs := Inputs()), seeding(self.seed), notices.collected_in(told := list[str]()):
            plan = planner(job)
        contents = [*inputs.digests.values(), *(goal.key for goal in plan.goals), code_digest(type(self)), versions()]
        key = fingerprint([self.task_family, _digest_of(self.get_params(), self.param_kwargs), *contents])[:24]
        name = fingerprint([os.path.relpath(self.out, self.store), key])[:24]  # The same wherever the project is.
        is_ours = self.task_module.startswith("lateen.")
        module, path = ("lateen.workflows", "") if is_ours else (self.task_module, os.environ.get("PYTHONPATH", ""))
        usual = {"out": f"runs/{type(self).__name__.lower()}", "attempt": self.attempt}
        usual["store"] = os.devnull if os.environ.get("LATEEN_STORE") else ".lateen"  # Another shell may lack it.
        command = options.command_for(self, module, usual)
        run = RunRecord(Store(self.store), name, self.task_family, key, self.out, command, str(Path.cwd()), path)
        job._submission = Submission(plan, inputs, run, module, told)
        return job._submission

    def output(self) -> dict[str, luigi.LocalTarget]:
        return {name: luigi.LocalTarget(f"{self.out}/{name}") for name in [*self.writes, "scores.json", "report.html"]}

    def complete(self) -> bool:
        """Whether `--out` holds the results of this very code, options and inputs."""
        code = self._code if settings.on_command_line() else code_digest(type(self))
        if code != self._code and (self._code, code) not in _NO_EDITS:  # A notebook's cell was edited.
            self._submission, self._code = None, code
            CHECKED.clear()
        is_own, out = isinstance(self.attempt, _Filled), OutFolder(Path(self.out))
        if (is_own or out.key) and all(task.complete() for task in self.deps()):
            with suppress(InputError, OSError), settings.short_errors(is_own):  # Else `run` tells what is wrong.
                if is_own and not self._submission:
                    self._is_recalled = self._is_recalled or origin.recall(out, self._as_requested())
                return self._is_recalled or (run := self._current().run).folder.summary_of(run.key) is not None
        return False

    def process_resources(self) -> dict[str, int]:
        """Luigi asks in the worker's main process, as it schedules the job and after each `run`.

        So here a command's own job starts and ends, which a mere look at it, as by `luigi-deps-tree`, must not cause.
        """
        with settings.short_errors():
            if is_first := isinstance(self.attempt, _Filled) and self._workers is None:
                self._workers = own_command.begin(self)
            if self._workers is not None and self.complete():
                if self._submission:
                    origin.note_origin(self._submission, self._as_requested())
                self._conclude("Nothing to run: these results are up to date.\n" * is_first)
            elif is_first and self._submission:
                self._started = True
                self._submission.start([*self.output()], self.attempt, self.task_id)
        return self.resources

    def run(self) -> Iterator[list[tasks.Network]]:
        """Luigi starts this again from the top once what it has yielded is done."""
        run, plan = (current := self._current()).run, current.plan
        is_done = all(run.store.has(task.key) for goal in plan.goals for task in goal.tasks())
        if not self._started and not (is_done and run.file.exists()):
            current.start([*self.output()], self.attempt)
        shared = {"attempt": self.attempt or str(time.time()), "job": self.task_id, "job_resources": self.resources}
        with run.store.noting_failure(run.name, self.task_family):
            for goals in chain([plan.goals], plan.further_goals(run.store)):
                if goals is not plan.goals or (is_done and not self._started):
                    current.enter(goals)
                yield list(tasks.networks_for(run, goals, self._workers, dask=plan.dask, **shared))
            self.show_status(None, "Writing the results")
            with on_dask(plan.dask):
                current.publish(results := current.results(), run.folder)
        _NO_EDITS.add((self._code, code_digest(type(self))))
        self.show_status(1, results.summary)
        if self._workers is None:
            self._conclude()

    def on_failure(self, exception: BaseException) -> str:
        return explained(exception, self.task_family, self._submission.run if self._submission else None)

    def __getstate__(self) -> dict[str, Any]:
        """A copy, or a spawned worker, makes its own plan."""
        return vars(self) | {"_submission": None}

    def _current(self) -> Submission:
        if not self._submission or (not self._started and have_changed(self._submission.inputs.watched)):
            self._submission = self.submission()
        return self._submission

    def _conclude(self, preface: str = "") -> None:
        if self._submission:
            progress.end_watch(self._submission.run.name)
        names = list((out := OutFolder(Path(self.out))).files)
        listed = ", ".join(names if len(names) <= 12 else [*names[:3], f"{len(names) - 5} more", *names[-2:]])
        show(f"{preface}{out.summary}\nResults in {self.out}: {listed}")


def _digest_of(params: Any, values: dict[str, Any]) -> str:
    return fingerprint([one.serialize(values[name]) for name, one in params if one.significant and name not in _WHERE])
