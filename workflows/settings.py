"""Luigi's settings as Lateen needs them. An installed package has no `luigi.cfg` beside it, so they are set here."""

import logging

import luigi

from lateen.data.errors import InputError

DEFAULTS = {
    "core": {"log_level": "WARNING"},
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


def short_message(error: BaseException | None) -> str | None:
    """One line for an error that is no bug of the program's, and None for any other."""
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    if isinstance(error, MemoryError):
        return "out of memory"
    return str(error) if isinstance(error, InputError) else None


def _without_traceback(entry: logging.LogRecord) -> bool:
    if entry.exc_info and (message := short_message(entry.exc_info[1])):
        entry.msg, entry.args, entry.exc_info = message, (), None
    return True
