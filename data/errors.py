"""The one kind of error that users are meant to see."""

import logging
import site
import sysconfig
import traceback
from os import PathLike
from pathlib import Path
from typing import SupportsInt

NOTICES = "lateen.notices"
"""The logger that `notify` writes to."""


class InputError(Exception):
    """A fault in a user's file or option, told in one line."""

    @classmethod
    def at(cls, path: str | PathLike[str], line: int, cause: str) -> "InputError":
        return cls(f"{'standard input' if str(path) == '-' else path}:{line}: {cause}")


def notify(fault: InputError) -> None:
    """Tell the user of a fault that was worked around. With no logging set up, it is a line on standard error."""
    logging.getLogger(NOTICES).warning("%s", fault)


def short_message(error: BaseException | None) -> str | None:
    """One line for an error that is no bug of the program's, and None for any other."""
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    if isinstance(error, MemoryError):
        return "out of memory"
    return str(error) if isinstance(error, InputError) else None


def one_line(error: BaseException) -> str:
    """The short message, or else the kind of error with its `own_frame`."""
    place = own_frame(error)
    return short_message(error) or f"{type(error).__name__}: {error} ({place.filename}:{place.lineno})"


def own_frame(error: BaseException) -> traceback.FrameSummary:
    """The last line of the user's own code on the way to an error, or else the line that raised it."""
    frames = traceback.extract_tb(error.__traceback__)
    lateens = (str(Path(__file__).parents[1] / package) for package in ("data", "kernels", "workflows"))
    libraries = ("<", sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages(), *lateens)
    return [frames[-1], *(frame for frame in frames if not frame.filename.startswith(libraries))][-1]


def excerpt(text: str, limit: int = 30) -> str:
    """Quote a user's text in a message, keeping the message short."""
    return repr(text if len(text) <= limit else text[:limit] + "…")


def counted(number: SupportsInt, noun: str, plural: str = "") -> str:
    """As in `1 sentence` and `1,200 sentences`."""
    return f"{int(number):,} {noun if int(number) == 1 else plural or noun + 's'}"
