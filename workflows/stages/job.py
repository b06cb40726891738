"""The base of every task that users name: it plans a network, waits for its stages, and writes `--out`."""

import os
import shlex
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any, ClassVar

import luigi

from lateen.data.errors import InputError
from lateen.data.files import STANDARD_INPUT, find_files
from lateen.data.records import fingerprint
from lateen.workflows.settings import short_message
from lateen.workflows.stages import progress
from lateen.workflows.stages.options import number_option, on_command_line, path_option
from lateen.workflows.stages.results import OutFolder, Results, file_digest
from lateen.workflows.stages.stage import Stage, walk
from lateen.workflows.stages.store import Store, default_store
from lateen.workflows.stages.task import StageTask, task_for


class Job(luigi.Task):
    """Subclasses give `goals` and `results`, and find every input file through `input_files`.

    What they keep in a `cached_property` is dropped when an input changes, and is not sent to spawned workers.
    """

    out = path_option("", "The folder for this run's results. Default: runs/<task>.")
    store = path_option("", "The cache of stages. Default: $LATEEN_STORE, or .lateen.")
    seed = number_option(0, "Seeds every random choice.")

    writes: ClassVar[tuple[str, ...]] = ()
    """The files of `--out` besides `report.html` and `scores.json`."""

    _started = False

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

    def input_files(self, spec: str) -> list[Path]:
        """The files that an option names. Their contents become part of this run's recipe."""
        files = find_files(spec)
        for file in files:
            if file == STANDARD_INPUT or not file.is_file():
                raise InputError(f"{file}: a task reads its input more than once, so it must be a file")
        self._inputs.update({path: _stamp(path) for path in [*files, *filter(Path.is_dir, [Path(spec)])]})
        return files

    @cached_property
    def planned(self) -> Sequence[Stage]:
        return self.goals()

    @cached_property
    def input_digests(self) -> dict[str, str]:
        _ = self.planned
        return {str(path): file_digest(path) for path in self._inputs if path.is_file()}

    @cached_property
    def key(self) -> str:
        options = {name: value for name, value in self.to_str_params().items() if name not in ("out", "store")}
        goals = [goal.key for goal in self.planned]
        return fingerprint([self.task_family, version("lateen"), options, goals, self.input_digests])[:24]

    @property
    def folder(self) -> Path:
        return Path(self.out or f"runs/{self.task_family.lower()}").absolute()

    @property
    def cache(self) -> Store:
        return Store(self.store or default_store())

    @property
    def module(self) -> str:
        return "lateen.workflows" if self.task_module.startswith("lateen.") else self.task_module

    @property
    def command(self) -> str:
        """The command that repeats this run."""
        words = ["luigi", "--module", self.module, self.task_family]
        for name, parameter in self.get_params():
            if (value := getattr(self, name)) != parameter._default:
                words += [f"--{name.replace('_', '-')}", *([] if value is True else [str(value)])]
        return shlex.join([*words, "--local-scheduler"])

    def complete(self) -> bool:
        with _short_errors():
            if not self._started and any(_stamp(path) != stamp for path, stamp in self._inputs.items()):
                self._forget_plan()
            summary = OutFolder(self.folder).summary_of(self.key)
        if summary is not None and not self._started and on_command_line():
            self._started = True
            print(f"Nothing to run: these results are up to date.\n{summary}")
        return summary is not None

    def requires(self) -> list[StageTask]:
        if not self._started:
            with _short_errors():
                self._start()
        return self._tasks(self.waves()[0])

    def run(self) -> Iterator[list[StageTask]]:
        for wave in self.waves()[1:]:
            yield self._tasks(wave)
        results = self.results(self.cache)
        results.report.provenance(self.command, self.input_digests)
        contents = results.contents()
        summary = f"{results.summary}\nResults in {self.folder}: {', '.join(contents)}"
        OutFolder(self.folder).publish(self.key, summary, contents)
        progress.finish()
        print(summary, flush=True)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not self._is_cached(name)}

    @cached_property
    def _inputs(self) -> dict[Path, tuple[int, int] | None]:
        return {}

    def _is_cached(self, name: str) -> bool:
        return isinstance(getattr(type(self), name, None), cached_property)

    def _forget_plan(self) -> None:
        for name in list(filter(self._is_cached, vars(self))):
            del vars(self)[name]

    def _start(self) -> None:
        stages = [stage for stage in walk(self.planned) if stage.is_task]
        OutFolder(self.folder).check_spares(self._inputs, [*self.writes, "report.html", "scores.json"])
        _check_writable(self.folder, "--out")
        _check_writable(self.cache.stages, "--store")
        self.cache.register(self.planned)
        cached = sum(self.cache.has(stage.key) for stage in stages)
        progress.start(self.cache.folder / "progress" / str(os.getpid()), len(stages), cached)
        if cached < len(stages):
            self.warm_up()
        self._started = True

    def _tasks(self, stages: Sequence[Stage]) -> list[StageTask]:
        return [task_for(str(self.cache.folder), task.key) for stage in stages for task in stage.tasks()]


def _stamp(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_mtime_ns, path.stat().st_size) if path.exists() else None


def _check_writable(folder: Path, option: str) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"{folder}: cannot write here ({error.strerror}); choose another {option}") from None


@contextmanager
def _short_errors() -> Iterator[None]:
    """Luigi prints a traceback for any exception but SystemExit. Callers from Python keep the exception."""
    try:
        yield
    except Exception as error:
        if on_command_line() and (message := short_message(error)):
            sys.exit(message)
        raise
