"""The base of every task that users name: it plans a network, yields its stages, and writes `--out`."""

import copy
import shlex
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from operator import methodcaller
from pathlib import Path
from typing import Any, ClassVar

import luigi
from luigi.task import flatten

from lateen.data.errors import InputError
from lateen.data.records import fingerprint
from lateen.data.versions import versions
from lateen.workflows.messages import show
from lateen.workflows.on_dask import on_dask
from lateen.workflows.stages.command import own_command, settings
from lateen.workflows.stages.command.progress import end_watch
from lateen.workflows.stages.jobs import inputs
from lateen.workflows.stages.jobs.plan import Plan, Results
from lateen.workflows.stages.jobs.submission import Submission
from lateen.workflows.stages.jobs.tasks import Network, networks_for
from lateen.workflows.stages.network.code_digest import code_digest
from lateen.workflows.stages.network.places import seeding
from lateen.workflows.stages.network.stage import Stage
from lateen.workflows.stages.options import given_options, number_option, path_option, text_option
from lateen.workflows.stages.store.out_folder import OutFolder, file_digest
from lateen.workflows.stages.store.runs import run_file
from lateen.workflows.stages.store.store import Store

_WHERE = ("out", "store", "attempt")
"""The options that say where a job runs, and not what it computes."""


class _Filled(str):
    """A value that Lateen chose for one job. A clone gets its own."""


class Job(settings.LateenTask):
    """Subclasses give `plan`, or more simply `goals` and `results`. They find every input through `input_files`."""

    out = path_option("", "The folder for this run's results. Default: runs/<task>.")
    store = path_option("", "The cache of stages. Default: $LATEEN_STORE, or .lateen.")
    seed = number_option(0, "Seeds every random choice.")
    attempt = text_option("")  # Of a command's own job, which the scheduler then never takes for an earlier one.

    writes: ClassVar[tuple[str, ...]] = ()
    """The files of `--out` besides `report.html` and `scores.json`."""

    input_files, input_file = staticmethod(inputs.input_files), staticmethod(inputs.input_file)

    _submission: Submission | None = None
    _code = ""
    _workers: int | None = None
    _started = False

    def plan(self) -> Plan:
        return Plan(self.goals(), self.results)

    def goals(self) -> Sequence[Stage]:
        """Read and check the inputs, and give the stages that `results` needs, which it finds in `planned`."""
        raise NotImplementedError

    def results(self, store: Store) -> Results:
        raise NotImplementedError

    @property
    def planned(self) -> Sequence[Stage]:
        return (self._submission or self.submission()).plan.goals

    @classmethod
    def get_param_values(cls, params: Any, args: Any, kwargs: Any) -> list[tuple[str, Any]]:
        """With the default folders filled in: `runs/<task>` for a command's own job, and one by its options if not."""
        given = {name: value for name, value in kwargs.items() if not (name in _WHERE and isinstance(value, _Filled))}
        values = dict(super().get_param_values(params, args, given))
        options = fingerprint(_options(params, values))
        if attempt := own_command.claim(cls, options):
            values["attempt"] = _Filled(attempt)
        folder = Path("runs", cls.__name__.lower() + ("" if attempt else f"-{options[:8]}")).absolute()
        values |= {"out": values["out"] or _Filled(folder), "store": values["store"] or str(Store().folder)}
        return list(values.items())

    @property
    def command(self) -> str:
        """The command that repeats this run, from the folder in which it was given."""
        words = ["luigi", "--module", self.module, self.task_family]
        defaults = {"out": Path("runs", type(self).__name__.lower()).absolute(), "store": Store().folder}
        for name, parameter in given_options(self).items():
            option, text = f"--{name.replace('_', '-')}", parameter.serialize(value := getattr(self, name))
            if name in defaults and Path(text).is_relative_to(Path.cwd()):
                text = str(Path(text).relative_to(Path.cwd()))
            if name != "attempt" and not (name in defaults and Path(value) == defaults[name]):
                words += [option] if value is True else [f"{option}={text}"] if text[:1] == "-" else [option, text]
        return shlex.join([*words, "--local-scheduler"])

    @property
    def module(self) -> str:
        return "lateen.workflows" if self.task_module.startswith("lateen.") else self.task_module

    def submission(self, planner: Callable[[Any], Plan] = methodcaller("plan")) -> Submission:
        """Plan afresh. That is done on a copy, since Luigi hands out one instance for equal options."""
        job = copy.copy(self)
        for name, paths in self._required_inputs().items():
            setattr(job, name, paths)
        with inputs.noting_inputs() as found, seeding(self.seed):
            plan = planner(job)
        digests = {str(file): file_digest(file) for stamp in found.values() for file, _, _ in stamp}
        options, goals = _options(self.get_params(), self.param_kwargs), [goal.key for goal in plan.goals]
        key = fingerprint([self.task_family, code_digest(type(self)), versions(), options, goals, [*digests.values()]])
        where = Store(self.store), OutFolder(Path(self.out))
        job._submission = Submission(
            plan, key[:24], self.task_family, self.module, self.command, *where, found, digests
        )
        return job._submission

    def output(self) -> dict[str, luigi.LocalTarget]:
        names = [*self.writes, "scores.json", "report.html"]
        return {name: luigi.LocalTarget(str(Path(self.out, name))) for name in names}

    def complete(self) -> bool:
        """Whether `--out` holds the results of this very code, options and inputs."""
        if not settings.on_command_line() and self._code != code_digest(type(self)):  # A notebook's cell was edited.
            self._submission = None
        if (self._is_own or OutFolder(Path(self.out)).key) and all(task.complete() for task in self.deps()):
            with suppress(InputError, OSError), settings.short_errors(self._is_own):  # Else `run` tells what is wrong.
                return (current := self._current()).out.summary_of(current.key) is not None
        return False

    def process_resources(self) -> dict[str, int]:
        """Luigi asks in the worker's main process, as it schedules the job and after each `run`.

        So here a run starts and ends, which a mere look at the job, as by `luigi-deps-tree`, must not cause.
        """
        if self._is_own:
            with settings.short_errors():
                if is_first := self._workers is None:
                    self._workers = own_command.begin(self.task_id, self.resources)
                if self.complete():
                    self._conclude("Nothing to run: these results are up to date.\n" * is_first)
                elif is_first and self._submission:
                    self._started = True
                    self._submission.start([*self.output()], self.attempt)
        return self.resources

    def run(self) -> Iterator[list[Network]]:
        """Luigi starts this again from the top once what it has yielded is done."""
        store, plan = (current := self._current()).store, current.plan
        is_done = all(store.has(task.key) for goal in plan.goals for task in goal.tasks())
        if not self._started and not (is_done and run_file(store, current.name).exists()):
            current.start([*self.output()])
        options = {"store": self.store, "of_run": current.name, "dask": plan.dask, "job_resources": self.resources}
        with store.noting_failure(current.name, self.task_family):
            for goals in chain([plan.goals], plan.further_goals(store)):
                if goals is not plan.goals or (is_done and not self._started):
                    current.enter(goals)
                if missing := store.missing(task.key for goal in goals for task in goal.tasks()):
                    attempt = self.attempt or f"{time.time_ns():x}"
                    yield networks_for(goals, missing, self._workers, attempt=attempt, **options)
            self.show_status(None, "Writing the results")
            with on_dask(plan.dask):
                current.publish(results := current.results(), current.out)
        self._code = code_digest(type(self))  # An operator may have filled a memo, which is no edit.
        self.show_status(1, results.summary)
        if not self._is_own:
            self._conclude()

    def __getstate__(self) -> dict[str, Any]:
        """A copy, or a spawned worker, makes its own plan."""
        return {name: value for name, value in vars(self).items() if name != "_submission"}

    @property
    def _is_own(self) -> bool:
        return isinstance(self.attempt, _Filled)

    def _required_inputs(self) -> dict[str, str]:
        """The files that `requires` makes, for options that were not given: by a dict's keys, or else the corpus."""
        made = self.input()
        unset = dict(self.get_params()).keys() - given_options(self).keys()
        named = made if isinstance(made, dict) and isinstance(self.requires(), dict) else {"corpus": made}
        return {name: paths for name in named.keys() & unset if (paths := ",".join(_paths_in(named[name])))}

    def _current(self) -> Submission:
        if not self._submission or self._submission.is_outdated():
            self._started &= not self._submission
            self._submission, self._code = self.submission(), code_digest(type(self))
        return self._submission

    def _conclude(self, preface: str = "") -> None:
        end_watch((current := self._current()).name)
        show(f"{preface}{current.out.summary_of(current.key)}\nResults in {self.out}: {', '.join(current.out.names)}")


def _options(params: Any, values: dict[str, Any]) -> dict[str, str]:
    return {
        name: option.serialize(values[name]) for name, option in params if option.significant and name not in _WHERE
    }


def _paths_in(targets: Any) -> list[str]:
    """Of another job's files, only its parsed text is a corpus."""
    if isinstance(targets, dict) and "parsed.conllu" in targets:
        return [targets["parsed.conllu"].path]
    return [str(target.path) for target in flatten(targets) if hasattr(target, "path")]
