"""Luigi parameters whose bad values end in a short message."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import luigi

from lateen.data.errors import InputError
from lateen.workflows.settings import on_command_line


class _Path(luigi.Parameter):
    """Absolute, so that one scheduler can tell apart runs from different folders."""

    def normalize(self, value: Any) -> str:
        return str(Path(value).expanduser().absolute()) if value else ""


class _Text(luigi.Parameter):
    def normalize(self, value: Any) -> str:
        return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)


class _Checked(luigi.Parameter):
    def __init__(self, default: Any, description: str, convert: Any, expected: str) -> None:
        super().__init__(default, description=description if default is None else f"{description} Default: {default}.")
        self._convert, self._expected, self._name = convert, expected, ""

    def __set_name__(self, owner: type, name: str) -> None:
        super().__set_name__(owner, name)
        self._name = name

    def normalize(self, value: Any) -> Any:
        try:
            return self._convert(value)
        except (ValueError, TypeError):
            message = f"--{self._name.replace('_', '-')} {value}: expected {self._expected}"
            raise (SystemExit if on_command_line() else InputError)(message) from None

    parse = normalize

    def _warn_on_wrong_param_type(self, param_name: str, param_value: Any) -> None:
        """Values are converted, so no type is wrong."""


def path_option(default: str, description: str) -> Any:
    return _Path(default, description=description)


def text_option(default: str, description: str, significant: bool = True) -> Any:
    """Takes strings, and from Python also paths and lists of them. Only a significant option is part of a job's key."""
    return _Text(default, significant=significant, description=description)


def flag_option(description: str) -> Any:
    return luigi.BoolParameter(description=description)


def choice_option(default: str, choices: Sequence[str], description: str) -> Any:
    names = ", ".join(choices)
    return _Checked(
        default,
        f"{description} One of {names}.",
        lambda value: choices[choices.index(value)],
        f"one of {names}",
    )


def number_option(default: int | float | None, description: str, least: float = 0, most: float = float("inf")) -> Any:
    """A whole number, unless the default is a float."""
    whole = not isinstance(default, float)

    def convert(value: Any) -> int | float | None:
        if default is None and str(value) == "None":
            return None
        number = int(str(value)) if whole else float(value)
        if not least <= number <= most:
            raise ValueError
        return number

    kind = "a whole number" if whole else "a number"
    return _Checked(
        default, description, convert, f"{kind} from {least}" + (f" to {most}" if most < float("inf") else "")
    )
