"""Reading `--networks`: tasks with options, and grids of those."""

import shlex
from itertools import groupby, product
from typing import NamedTuple

from luigi.parameter import ParameterException
from luigi.task_register import Register, TaskClassException

from lateen import workflows
from lateen.data.errors import InputError, excerpt
from lateen.workflows.grammar.job import NetworkJob

MOST_SYSTEMS = 1000
_NOT_FOR_ONE = {"corpus", "test", "seed", "out", "store", "dask"}


class System(NamedTuple):
    """A task that learns a grammar, with some of its options."""

    task: type[NetworkJob]
    options: dict[str, str]
    name: str

    def job(self, shared: dict[str, str]) -> NetworkJob:
        """Its own options go before the `shared` ones."""
        try:
            return self.task.from_str_params(shared | self.options)
        except (ValueError, ParameterException) as error:
            raise InputError(f"--networks: {self.name}: {error}") from None


def systems_in(text: str) -> list[System]:
    """From `Induce, EM model=dmv|dbm3 smoothing=0.1|1`, five. A value with a space or a comma goes in quotes."""
    lexer = shlex.shlex(text, posix=True, punctuation_chars=",")
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""
    try:
        specs = [list(words) for is_comma, words in groupby(lexer, lambda word: not word.strip(",")) if not is_comma]
    except ValueError:
        raise InputError(f"--networks {excerpt(text)}: a quotation mark is never closed") from None
    systems: dict[str, System] = {}
    for name, *settings in specs or [[""]]:
        task = _task_named(name)
        grid = dict(_setting(task, setting) for setting in settings)
        for values in product(*grid.values()):
            options = dict(zip(grid, values, strict=True))
            label = " ".join([name, *(f"{key.replace('_', '-')}={value}" for key, value in options.items())])
            systems[label] = System(task, options, label)
            if len(systems) > MOST_SYSTEMS:
                raise InputError(f"--networks: the grids hold more than {MOST_SYSTEMS:,} systems")
    return list(systems.values())


def _task_named(name: str) -> type[NetworkJob]:
    getattr(workflows, name, None)  # One of Lateen's is defined on first use.
    try:
        task = Register.get_task_cls(name)
    except TaskClassException:
        task = NetworkJob
    if not issubclass(task, NetworkJob) or task.network is NetworkJob.network:
        raise InputError(f"--networks: {name!r} is not a task that learns a grammar, such as Induce or GIFJ")
    return task


def _setting(task: type[NetworkJob], setting: str) -> tuple[str, list[str]]:
    key, equals, values = setting.partition("=")
    key, known = key.removeprefix("--").replace("-", "_"), dict(task.get_params()).keys() - _NOT_FOR_ONE
    if key in _NOT_FOR_ONE:
        raise InputError(f"--networks: all systems share their {key}; give it to Compare, or in the table of corpora")
    if key not in known:
        raise InputError(f"--networks: {task.__name__} has no option {key}; it has {', '.join(sorted(known))}")
    if not equals:
        raise InputError(f"--networks: expected {key}=VALUE, or {key}=VALUE|VALUE for a grid")
    return key, values.split("|")
