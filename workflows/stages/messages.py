"""Telling the user something, clear of the progress bar."""

import os
import sys
from typing import Any


def say(message: str) -> None:
    """A line on standard error."""
    clear_bar()
    print(message, file=sys.stderr, flush=True)


def show(text: str) -> None:
    """A result, on standard output."""
    encoding = sys.stdout.encoding or "utf-8"
    try:
        print(text.encode(encoding, "backslashreplace").decode(encoding), flush=True)
    except BrokenPipeError:  # Its reader has gone, as `head` does, which is no failure of the run's.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def clear_bar() -> None:
    if sys.stderr.isatty():
        sys.stderr.write("\r\x1b[K")


def in_words(figures: dict[str, Any]) -> str:
    """As in `iteration 3, cross-entropy 3.6105`."""
    words = (f"{name} {value:{'.4f' * isinstance(value, float)}}" for name, value in figures.items())
    return ", ".join(words).replace("cross_entropy", "cross-entropy").replace("_", " ")
