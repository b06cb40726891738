"""The base of every task that users name: it plans a network, waits for its stages, and writes `--out`."""

import copy
import shlex
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from dataclasses import replace
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from lateen.data.errors import InputError
from lateen.data.records import fingerprint
from lateen.workflows.settings import on_command_line, say, short_errors, show
from lateen.workflows.stages.code_digest import code_digest
from lateen.workflows.stages.inputs import Inputs
from lateen.workflows.stages.options import number_option, path_option
from lateen.workflows.stages.results import OutFolder, Results
from lateen.workflows.stages.runs import Run, RunStore, run_name
from lateen.workflows.stages.stage import Stage, walk
from lateen.workflows.stages.store import Store
from lateen.workflows.stages.task import StageTask, StoreTask, task_for
from lateen.workflows.stages.workplace import Workplace

J = TypeVar("J", bound="Job")


class Job(StoreTask):
    """Subclasses give `goals` and `results`, and find every input file through `input_files`.

    What they keep in a `cached_property` is dropped when an input changes, and is not sent to spawned workers.
    """

    out = path_option("", "The folder for this run's results. Default: runs/<task>.")
    store = path_option("", "The cache of stages. Default: $LATEEN_STORE, or .lateen.")
    seed = number_option(0, "Seeds every random choice.")

    writes: ClassVar[tuple[str, ...]] = ()
    """The files of `--out` besides `report.html` and `scores.json`."""

    _started = _closed = False

    @classmethod
    def get_param_values(cls, params: Any, args: Any, kwargs: Any) -> list[tuple[str, Any]]:
        """With the default folders filled in, or one scheduler would take runs from two folders for one."""
        values = super().get_param_values(params, args, kwargs)
        return [(name, value or cls._default_folders().get(name, value)) for name, value in values]

    def goals(self) -> Sequence[Stage]:
        """Read and check the inputs, and give the stages that `results` needs. Loads neither numba nor pandas."""
        raise NotImplementedError

    def results(self, store: Store) -> Results:
        raise NotImplementedError

    def further_goals(self, store: Store) -> Iterator[Sequence[Stage]]:
        """Groups of goals that depend on what came of earlier ones. Each is computed before the next is asked for."""
        return iter(())

    def warm_up(self) -> None:
        """Load the kernels that the stages use, so that forked workers inherit them."""

    def while_running(self) -> AbstractContextManager[Any]:
        """A context to hold while the stages run and the results are made. An InputError from it refuses the run."""
        return nullcontext()

    def input_files(self, spec: str) -> list[Path]:
        """The files that an option names. Their contents become part of this run's recipe."""
        return self._inputs.find(spec)

    def input_file(self, spec: str) -> Path:
        """`input_files`, for an option that takes just one."""
        first, *others = self.input_files(spec)
        if others:
            raise InputError(f"{spec}: names {len(others) + 1} files, where one is expected")
        return first

    def consult(self, task: type[J], **options: Any) -> J:
        """Another job, to plan with. Its files count as this one's, and a subclass reuses what this one has read."""
        other = copy.copy(task(**options))  # Luigi hands out one instance for equal options, with its old plan.
        cached = (name for name in vars(self) if self._is_cached(name) and not hasattr(Job, name))
        shared = [name for name in cached if getattr(task, name, None) is getattr(type(self), name)]
        vars(other).update({name: getattr(self, name) for name in ["_inputs", *shared]})
        return other

    @cached_property
    def planned(self) -> Sequence[Stage]:
        return self.goals()

    @cached_property
    def input_digests(self) -> dict[str, str]:
        _ = self.planned
        return self._inputs.digests()

    @cached_property
    def key(self) -> str:
        significant = self.to_str_params(only_significant=True)
        options = {name: value for name, value in significant.items() if name not in ("out", "store")}
        goals = [goal.key for goal in self.planned]
        return fingerprint([code_digest(type(self)), version("lateen"), options, goals, self.input_digests])[:24]

    @cached_property
    def to_run(self) -> list[Stage]:
        """The stages that were missing when this run started."""
        return []

    @property
    def folder(self) -> Path:
        return Path(self.out)

    @property
    def name_in_store(self) -> str:
        return run_name(self.folder, self.key)

    @property
    def module(self) -> str:
        return "lateen.workflows" if self.task_module.startswith("lateen.") else self.task_module

    @property
    def command(self) -> str:
        """The command that repeats this run."""
        words, folders = ["luigi", "--module", self.module, self.task_family], self._default_folders()
        for name, parameter in self.get_params():
            if (value := getattr(self, name)) != folders.get(name, parameter._default):
                option, text = f"--{name.replace('_', '-')}", parameter.serialize(value)
                words += [option] if value is True else [f"{option}={text}"] if text[:1] == "-" else [option, text]
        return shlex.join([*words, "--local-scheduler"])

    def complete(self) -> bool:
        with short_errors():
            if self._closed or (not self._started and self._inputs.have_changed()):
                self._forget_plan()
            return OutFolder(self.folder).summary_of(self.key) is not None

    def requires(self) -> list[StageTask]:
        if not self._started:
            with short_errors():
                self._start()
        return [task_for(self.store, task.key) for goal in self.planned for task in goal.tasks()]

    def stages_in_rounds(self) -> Iterator[list[Stage]]:
        """For the worker: the stages to run. It asks for the next round when one is done, and runs the job last."""
        yield self.to_run
        for goals in self.further_goals(self.cache):
            yield self._submit(goals)

    def run(self) -> None:
        store = RunStore(self.store, self.name_in_store)
        with store.lock(self.name_in_store):
            for goals in self.further_goals(store):  # Lateen's own worker has left none to do.
                for stage in store.missing(goals):
                    store.compute(stage)
            self.show_status("Writing the results", 0)
            results = self.results(store)
            results.report.provenance(self.command, self.input_digests)
            contents = results.contents()
            summary = f"{results.summary}\nResults in {self.folder}: {', '.join(contents)}"
            OutFolder(self.folder).check_spares(self._inputs.paths, contents)
            OutFolder(self.folder).publish(self.key, summary, contents)
            self.show_status(summary, 1)

    def announce(self) -> None:
        """Print the summary, once the worker has done what it could."""
        if "key" in vars(self) and (summary := OutFolder(self.folder).summary_of(self.key)) is not None:
            if self._started:
                show(summary)
            elif on_command_line():
                show(f"Nothing to run: these results are up to date.\n{summary}")

    def close(self) -> None:
        """Let go of the store. Luigi keeps one instance for equal options, so another build must plan afresh."""
        self._hold.close()
        self._closed = True

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not self._is_cached(name)}

    @cached_property
    def _inputs(self) -> Inputs:
        return Inputs()

    @cached_property
    def _record(self) -> Run:
        return Run(self.task_family, self.key, self.out, self.command, str(Path.cwd()), time.time())

    @cached_property
    def _hold(self) -> ExitStack:
        return ExitStack()

    @classmethod
    def _default_folders(cls) -> dict[str, str]:
        return {"out": str(Path("runs", cls.get_task_family().lower()).absolute()), "store": str(Store().folder)}

    def _is_cached(self, name: str) -> bool:
        return isinstance(getattr(type(self), name, None), cached_property)

    def _forget_plan(self) -> None:
        for name in list(filter(self._is_cached, vars(self))):
            del vars(self)[name]
        self._started = self._closed = False

    def _start(self) -> None:
        _ = self.planned
        OutFolder(self.folder).check_spares(self._inputs.paths, [*self.writes, "report.html", "scores.json"])
        self._hold.enter_context(self.while_running())
        _check_writable(self.cache.stages, "--store")
        _check_writable(self.folder, "--out")
        self.cache.state_file(self.name_in_store).unlink(missing_ok=True)
        self.to_run, self._started = self._submit(self.planned), True

    def _submit(self, goals: Sequence[Stage]) -> list[Stage]:
        """Put the goals' recipes in the store and in the run's record, and give the stages that are missing."""
        store, stages, was_idle = self.cache, walk(goals), not self._record.to_run
        self._hold.enter_context(store.holding(goals, self.name_in_store))
        missing = store.missing(goals)
        store.clear_errors({stage.key for stage in missing})
        self._record = self._record.including(stages, missing)
        if not self._started:
            total = len(self._record.tasks)
            self._save_record()
            say(f"{total} stages: {total - len(missing)} cached, {len(missing)} to run")
        if missing and was_idle:
            self.warm_up()
        self._save_record()  # Now with the kernels that were loaded.
        return missing

    def _save_record(self) -> None:
        replace(self._record, workplace=vars(Workplace.here(self.module))).save(self.cache)


def _check_writable(folder: Path, option: str) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"{folder}: cannot write here ({error.strerror}); choose another {option}") from None
