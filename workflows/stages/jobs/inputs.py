"""The files that a job reads as it plans. Their contents are part of its run's recipe."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path

from lateen.data.errors import InputError
from lateen.data.files import STANDARD_INPUT, file_digest, find_files
from lateen.workflows.stages.network.stage import setting

Digests = dict[str, dict[str, str]]  # For each option's text, the digests of the files that it named.


@dataclass
class Inputs:
    files: Digests = field(default_factory=dict)
    replaceable: Digests = field(default_factory=dict)  # Those that the run may overwrite.
    is_whole: bool = True  # Whether the plan rests on nothing but these files and the job's options.

    @property
    def digests(self) -> dict[str, str]:
        return {file: digest for files in self.files.values() for file, digest in files.items()}

    @property
    def paths(self) -> list[Path]:
        return [*map(Path, self.files), *map(Path, self.digests)]

    @property
    def watched(self) -> Digests:
        return self.files | self.replaceable


INPUTS: ContextVar[Inputs] = ContextVar("inputs")


def input_files(spec: str) -> list[Path]:
    """The files that an option names. While a job plans, their contents become part of its run's recipe."""
    INPUTS.get(Inputs()).files[str(spec)] = _digests_of(files := find_files(spec))
    return files


def input_file(spec: str) -> Path:
    """`input_files`, for an option that takes just one."""
    if len(files := input_files(spec)) > 1:
        raise InputError(f"{spec}: names {len(files)} files, where one is expected")
    return files[0]


@contextmanager
def replaceable_inputs() -> Iterator[None]:
    """The run may overwrite the files that are read inside. Only the keys of its stages then tell their contents."""
    with setting(INPUTS, Inputs(files=INPUTS.get(Inputs()).replaceable)):
        yield


def rests_on_more_than_files() -> None:
    """Say that the plan being made uses what `input_files` does not watch, so that every rerun plans afresh."""
    INPUTS.get(Inputs()).is_whole = False


def have_changed(watched: Digests) -> bool:
    return any(files != _digests_of(find_files(spec)) for spec, files in watched.items())


def _digests_of(files: list[Path]) -> dict[str, str]:
    for file in files:
        if file == STANDARD_INPUT or not file.is_file():
            raise InputError(f"{file}: a task reads its input more than once, so it must be a file")
    return {str(file): file_digest(file) for file in files}
