"""The base of every task that users name: it plans a network, waits for its stages, and writes `--out`."""

import os
import shlex
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any, ClassVar

from lateen.data.errors import InputError
from lateen.data.files import STANDARD_INPUT, find_files
from lateen.data.records import fingerprint
from lateen.workflows.settings import on_command_line, say, short_errors
from lateen.workflows.stages.code_digest import code_digest
from lateen.workflows.stages.options import number_option, path_option
from lateen.workflows.stages.results import OutFolder, Results, file_digest
from lateen.workflows.stages.runs import Run, RunStore, run_name
from lateen.workflows.stages.stage import Stage, walk
from lateen.workflows.stages.store import WHOLE_STORE, Store
from lateen.workflows.stages.task import StageTask, StoreTask, task_for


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

    def waves(self) -> Sequence[Sequence[Stage]]:
        """The goals in groups that are released one after another, since scheduling is quadratic in pending tasks."""
        return [self.planned]

    def warm_up(self) -> None:
        """Load the kernels that the stages use, so that forked workers inherit them."""

    def while_running(self) -> AbstractContextManager[Any]:
        """A context to hold while the stages run and the results are made. An InputError from it refuses the run."""
        return nullcontext()

    def input_files(self, spec: str) -> list[Path]:
        """The files that an option names. Their contents become part of this run's recipe."""
        files = find_files(spec)
        for file in files:
            if file == STANDARD_INPUT or not file.is_file():
                raise InputError(f"{file}: a task reads its input more than once, so it must be a file")
        self._inputs.update({path: _stamp(path) for path in [*files, *filter(Path.is_dir, [Path(spec)])]})
        return files

    def input_file(self, spec: str) -> Path:
        """`input_files`, for an option that takes just one."""
        first, *others = self.input_files(spec)
        if others:
            raise InputError(f"{spec}: names {len(others) + 1} files, where one is expected")
        return first

    @cached_property
    def planned(self) -> Sequence[Stage]:
        return self.goals()

    @cached_property
    def input_digests(self) -> dict[str, str]:
        _ = self.planned
        return {str(path): file_digest(path) for path in self._inputs if path.is_file()}

    @cached_property
    def key(self) -> str:
        significant = self.to_str_params(only_significant=True)
        options = {name: value for name, value in significant.items() if name not in ("out", "store")}
        goals = [goal.key for goal in self.planned]
        return fingerprint([code_digest(type(self)), version("lateen"), options, goals, self.input_digests])[:24]

    @cached_property
    def to_run(self) -> list[Stage]:
        """The stages that were missing when this run started."""
        return self.cache.missing(self.planned) if self._started else []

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
            edited = not self._started and any(_stamp(path) != stamp for path, stamp in self._inputs.items())
            if edited or self._closed:
                self._forget_plan()
            return OutFolder(self.folder).summary_of(self.key) is not None

    def requires(self) -> list[StageTask]:
        if not self._started:
            with short_errors():
                self._start()
        return self._tasks(self.waves()[0])

    def run(self) -> Iterator[list[StageTask]]:
        store = RunStore(self.store, self.name_in_store)
        for wave in self.waves()[1:]:  # Luigi starts this method again after each wave.
            if not all(store.has(task.key) for stage in wave for task in stage.tasks()):
                yield self._tasks(wave)
        with store.lock(self.name_in_store):
            self.show_status("Writing the results", 0)
            results = self.results(store)
            results.report.provenance(self.command, self.input_digests)
            contents = results.contents()
            summary = f"{results.summary}\nResults in {self.folder}: {', '.join(contents)}"
            OutFolder(self.folder).check_spares(self._inputs, contents)
            OutFolder(self.folder).publish(self.key, summary, contents)
            self.show_status(summary, 1)

    def announce(self) -> None:
        """Print the summary, once the worker has done what it could."""
        if "key" in vars(self) and (summary := OutFolder(self.folder).summary_of(self.key)) is not None:
            if self._started:
                _print(summary)
            elif on_command_line():
                _print(f"Nothing to run: these results are up to date.\n{summary}")

    def close(self) -> None:
        """Let go of the store. Luigi keeps one instance for equal options, so another build must plan afresh."""
        self._hold.close()
        self._closed = True

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not self._is_cached(name)}

    @cached_property
    def _inputs(self) -> dict[Path, tuple[int, int] | None]:
        return {}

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
        stages = walk(self.planned)
        tasks = {stage.key: stage.label for stage in stages if stage.is_task}
        inputs = [stage.key for stage in stages if not stage.is_task]
        OutFolder(self.folder).check_spares(self._inputs, [*self.writes, "report.html", "scores.json"])
        self._hold.enter_context(self.while_running())
        _check_writable(self.cache.stages, "--store")
        _check_writable(self.folder, "--out")
        self._hold.enter_context(self.cache.holding(self.planned, self.name_in_store))
        with self.cache.lock(WHOLE_STORE):
            run = Run(self.task_family, self.key, self.out, self.command, str(Path.cwd()), time.time(), tasks, inputs)
            run.save(self.cache)
        self.cache.state_file(run.name).unlink(missing_ok=True)
        self._started = True
        say(f"{len(tasks)} stages: {len(tasks) - len(self.to_run)} cached, {len(self.to_run)} to run")
        if self.to_run:
            self.warm_up()

    def _tasks(self, stages: Sequence[Stage]) -> list[StageTask]:
        return [task_for(str(self.cache.folder), task.key) for stage in stages for task in stage.tasks()]


def _print(text: str) -> None:
    try:
        print(text, flush=True)
    except BrokenPipeError:  # Its reader has gone, as `head` does, which is no failure of the run's.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _stamp(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_mtime_ns, path.stat().st_size) if path.exists() else None


def _check_writable(folder: Path, option: str) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"{folder}: cannot write here ({error.strerror}); choose another {option}") from None
