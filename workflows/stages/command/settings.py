"""How Lateen's tasks stand among other people's, whose exit code is all that it changes."""

import logging
import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import luigi
from luigi.cmdline_parser import CmdlineParser
from luigi.rpc import RPCError

from lateen.data.errors import short_message
from lateen.workflows.stages.command.scheduler_client import as_message
from lateen.workflows.stages.messages import clear_bar
from lateen.workflows.stages.network.stage import in_order

EXIT_CODES = {
    "already_running": 10, "missing_data": 20, "not_run": 25, "task_failed": 30, "scheduling_error": 35,
    "unhandled_exception": 40,
}  # fmt: skip
OUTAGE_SECONDS = 300


class LateenTask(luigi.Task):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        logging.getLogger("luigi-interface").addFilter(_LOG_FILTER)
        if is_named_by_command(type(self)) and not _LOG_FILTER.is_own_command:
            _LOG_FILTER.is_own_command = True
            _set_defaults("core", {"log_level": "WARNING", "rpc-retry-attempts": OUTAGE_SECONDS, "rpc-retry-wait": 1})
            warnings.filterwarnings("ignore", ".* parameter 'rpc_retry")  # Luigi takes its own settings for typos.
            if type(self).requires.__module__.startswith(("lateen.", "luigi.task")):
                _set_defaults("core", {"no_lock": "true"})  # The store has locks of its own, which others' tasks lack.

    def show_status(self, done: float | None, text: str) -> None:
        """Tell the scheduler how far the running task is."""
        if self.set_status_message:
            self.set_status_message(as_message(text))
            if done is not None:
                self.set_progress_percentage(round(100 * done))

    @classmethod
    def get_task_namespace(cls) -> str:
        """One of Lateen's tasks leaves its name to someone else's, and is then called `lateen.NAME`."""
        if (namespace := super().get_task_namespace()) or not cls.__module__.startswith("lateen."):
            return namespace
        tasks = in_order([luigi.Task], type.__subclasses__)
        theirs = (task for task in tasks if task.__name__ == cls.__name__ and not task.__module__.startswith("lateen."))
        return "lateen" if any(not task.get_task_namespace() for task in theirs) else ""


class _LogFilter(logging.Filter):
    """Shortens what Luigi logs about Lateen's tasks. Other people's keep all their lines."""

    is_own_command = among_stages = False
    gone_at = 0.0

    def filter(self, entry: logging.LogRecord) -> bool:
        about = entry.args if isinstance(entry.args, tuple) else ()
        error = entry.exc_info[1] if entry.exc_info else None
        ours = any(isinstance(each, LateenTask) for each in about) and short_message(error)
        if entry.levelno < logging.WARNING and not self.is_own_command:
            if named := [each for each in about if isinstance(each, luigi.Task | str)]:
                names = (str(getattr(each, "task_id", each)) for each in named)
                self.among_stages = any(name.startswith(("Stage.", "Run.Network")) for name in names)
            return not (self.among_stages and (named or entry.levelno == logging.DEBUG))
        if self.is_own_command and str(entry.msg).startswith("Failed connecting"):
            entry.msg, entry.exc_info = f"The scheduler at %s has gone; waiting {OUTAGE_SECONDS // 60} minutes.", None
            last, self.gone_at = self.gone_at, time.time()
            if self.gone_at - last < 15:
                return False
        elif message := str(error) if self.is_own_command and isinstance(error, RPCError) else ours:
            entry.msg, entry.args, entry.exc_info = message, (), None
        clear_bar()
        return True


_LOG_FILTER = _LogFilter()


def set_exit_codes() -> None:
    """An installed package has no `luigi.cfg` beside it, and without these Luigi exits 0 when a task fails."""
    failed = luigi.configuration.get_config().getint("retcode", "task_failed", EXIT_CODES["task_failed"])
    # Luigi counts the job of a failed stage under these too, and gives the highest code.
    _set_defaults("retcode", EXIT_CODES | {name: min(EXIT_CODES[name], failed) for name in ("missing_data", "not_run")})


def on_command_line() -> bool:
    return CmdlineParser.get_instance() is not None


def scheduler_url() -> str:
    """That of the command's `luigid`, if there is a command and it has one."""
    core = luigi.interface.core()
    url = core.scheduler_url or f"http://{core.scheduler_host}:{core.scheduler_port}"
    return url if on_command_line() and not core.local_scheduler else ""


def is_named_by_command(task: type[luigi.Task]) -> bool:
    return bool(parser := CmdlineParser.get_instance()) and parser.known_args.root_task == task.get_task_family()


@contextmanager
def short_errors(wanted: bool = True) -> Iterator[None]:
    """While it schedules, Luigi prints a traceback for any exception but SystemExit."""
    try:
        yield
    except Exception as error:
        if wanted and on_command_line() and (message := short_message(error)):
            sys.exit(message)
        raise


def _set_defaults(section: str, options: dict[str, Any]) -> None:
    config = luigi.configuration.get_config()
    for option, value in options.items():
        if not config.has_option(section, option):
            config.set(section, option, str(value))
