"""Luigi's settings as Lateen needs them. An installed package has no `luigi.cfg` beside it, so they are set here."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import luigi
from luigi.cmdline_parser import CmdlineParser

from lateen.data.errors import short_message

DEFAULTS = {
    # Luigi's lock would refuse the same command in another folder. The store has locks of its own.
    "core": {"log_level": "WARNING", "no_lock": "true"},
    # Luigi's own codes for these are 0.
    "retcode": {
        "already_running": "10",
        "missing_data": "20",
        "not_run": "25",
        "task_failed": "30",
        "scheduling_error": "35",
        "unhandled_exception": "40",
    },
}


def apply_defaults() -> None:
    config = luigi.configuration.get_config()
    for section, options in DEFAULTS.items():
        for option, value in options.items():
            if not config.has_option(section, option):
                config.set(section, option, value)
    logging.getLogger("luigi-interface").addFilter(_without_traceback)


def on_command_line() -> bool:
    return CmdlineParser.get_instance() is not None


def say(message: str) -> None:
    """A line on standard error, clear of the progress bar."""
    _clear_bar()
    print(message, file=sys.stderr, flush=True)


def show(text: str) -> None:
    """A result, on standard output."""
    try:
        print(text, flush=True)
    except BrokenPipeError:  # Its reader has gone, as `head` does, which is no failure of the run's.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def short_errors() -> Iterator[None]:
    """While it plans, Luigi prints a traceback for any exception but SystemExit. Python callers keep the exception."""
    try:
        yield
    except Exception as error:
        if on_command_line() and (message := short_message(error)):
            sys.exit(message)
        raise


def _clear_bar() -> None:
    if sys.stderr.isatty():
        sys.stderr.write("\r\x1b[K")


def _without_traceback(entry: logging.LogRecord) -> bool:
    _clear_bar()
    if entry.exc_info and (message := short_message(entry.exc_info[1])):
        entry.msg, entry.args, entry.exc_info = message, (), None
    return True
