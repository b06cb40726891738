"""A task's options: Luigi parameters whose bad values end in a short message, and what they were set to."""

import argparse
import shlex
import sys
from collections.abc import Callable, Iterable, Sequence
from math import inf
from pathlib import Path
from typing import Any

import luigi
from luigi.task import flatten

from lateen.data.errors import InputError
from lateen.workflows.stages.command.settings import short_errors


class Option(luigi.Parameter):
    """`convert` gives a value its one normal form, or raises ValueError if it is not what is `expected`."""

    def __init__(self, default: Any, convert: Callable[[Any], Any], expected: str = "", **options: Any) -> None:
        super().__init__(default, **options)
        self.convert, self.expected, self.flag = convert, expected, ""

    def __set_name__(self, owner: type, name: str) -> None:
        super().__set_name__(owner, name)
        self.flag = f"--{name.replace('_', '-')}"

    def normalize(self, value: Any) -> Any:
        try:
            return self.convert(value)
        except (ValueError, TypeError):
            with short_errors():
                raise InputError(f"{self.flag} {value}: expected {self.expected}") from None


def path_option(default: str, description: str) -> Any:
    """Absolute, so that one scheduler can tell apart runs from different folders."""
    return Option(default, lambda path: path and str(Path(path).expanduser().absolute()), description=description)


def text_option(default: str, description: str = argparse.SUPPRESS, significant: bool = True) -> Any:
    """Takes strings, and from Python also paths and lists. With no description it is Lateen's to fill in."""

    def convert(value: Any) -> str:
        return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)

    return Option(default, convert, significant=significant, description=description)


def flag_option(description: str) -> Any:
    return luigi.BoolParameter(description=description)


def choice_option(default: str, choices: Sequence[str], description: str) -> Any:
    description = f"{description} One of {(names := ', '.join(choices))}. Default: {default}."
    return Option(default, lambda value: choices[choices.index(value)], f"one of {names}", description=description)


def number_option(default: int | float | None, description: str, least: float = 0, most: float = inf) -> Any:
    """A whole number, unless the default is a float."""
    whole = not isinstance(default, float)

    def convert(value: Any) -> int | float | None:
        if default is None and str(value) == "None":
            return None
        if not least <= (number := int(str(value)) if whole else float(value)) <= most:
            raise ValueError
        return number

    description += "" if default is None else f" Default: {default}."
    bounds = f"from {least} to {most}" if most < inf else f"from {least}"
    return Option(default, convert, f"a {'whole number' if whole else 'number'} {bounds}", description=description)


def given_options(task: luigi.Task) -> dict[str, luigi.Parameter]:
    """The options that are not at their defaults. The task's name is left out, so that no configuration applies."""
    options = dict(task.get_params())
    defaults = [(name, one.task_value("", name)) for name, one in options.items() if one.has_task_value("", name)]
    return {name: option for name, option in options.items() if (name, getattr(task, name)) not in defaults}


def refuse_unused(task: luigi.Task, names: Iterable[str], when: str) -> None:
    """Raise if one of these options is not at its default. `when` ends the message, as in `with --search beam`."""
    for name in filter(given_options(task).__contains__, names):
        raise InputError(f"--{name.replace('_', '-')} has no use {when}")


def made_by_requirements(task: luigi.Task) -> dict[str, str]:
    """The files that `requires` makes, for options that were not given: by a dict's keys, or else the corpus."""
    lacks_corpus = bool(task.deps()) and getattr(task, "corpus", None) == ""
    named = made if isinstance(made := task.input(), dict) else {"corpus": made} if lacks_corpus else {}
    unset = dict(task.get_params()).keys() - given_options(task).keys()
    files = {name: [each.path for each in flatten(named[name]) if hasattr(each, "path")] for name in {*named} & unset}
    if lacks_corpus and not files.get("corpus"):
        raise InputError(f'{task.task_family}: requires() makes no corpus; return {{"corpus": TASK}}, or give --corpus')
    return {name: ",".join(map(str, paths)) for name, paths in files.items() if paths}


def command_for(task: luigi.Task, module: str, usual: dict[str, Any]) -> str:
    """The command that runs a task from the current folder. It leaves out the paths that are as in `usual`."""
    if module == "__main__":
        return shlex.join(["python", *sys.orig_argv[1:]])
    words = ["luigi", "--module", module, task.task_family.removeprefix("lateen.")]
    for name, option in given_options(task).items():
        flag, text = f"--{name.replace('_', '-')}", option.serialize(value := getattr(task, name))
        text = text.removeprefix(f"{Path.cwd()}/") if name in usual else text
        if name not in usual or Path(text).absolute() != Path(usual[name]).absolute():
            words += [flag] if value is True else [f"{flag}={text}"] if text[:1] == "-" else [flag, text]
    return shlex.join([*words, "--local-scheduler"])
