"""A `luigi` command whose own task is a job. It is Lateen's to begin and to end, unlike someone else's pipeline."""

import atexit
import os
import sys
import time
from typing import Any
from weakref import WeakKeyDictionary

import luigi
from luigi.cmdline_parser import CmdlineParser

from lateen.data.errors import InputError
from lateen.workflows.stages.command.progress import WATCHED, end_watch
from lateen.workflows.stages.command.scheduler_client import INTERRUPTED, ask_scheduler, post_ending
from lateen.workflows.stages.command.settings import is_named_by_command, scheduler_url
from lateen.workflows.stages.messages import say
from lateen.workflows.stages.store.runs import RunRecord

_RESUMED = "_LATEEN_RESUMED"
_CLAIMS: WeakKeyDictionary[Any, tuple[str, str, int]] = WeakKeyDictionary()


def claim(job: type[luigi.Task], options: str) -> str:
    """A name for this attempt if the job with these options is the command's own, which is the first to ask."""
    if not is_named_by_command(job):
        return ""
    if (parser := CmdlineParser.get_instance()) not in _CLAIMS:
        _CLAIMS[parser] = options, str(time.time()), luigi.interface.core().workers
        sys.excepthook = _on_uncaught
        if not _CLAIMS[parser][2]:  # With --workers 0 the stages are left to others, but the job must still run here.
            parser.known_args.core_workers = "1"
    return _CLAIMS[parser][1] if _CLAIMS[parser][0] == options else ""


def begin(job: luigi.Task) -> int:
    """Refuse a scheduler that does not answer, and see to the command's end. Gives how many stages to run at once."""
    url, workers = scheduler_url(), _CLAIMS[CmdlineParser.get_instance()][2]
    if url and not url.startswith("http+unix") and ask_scheduler(url, "is_paused") is None:
        raise InputError(f"No scheduler answers at {url}. Add --local-scheduler, or start one with `lateen ui`.")
    if url and job.resources and not workers:
        raise InputError("--workers 0: joined workers leave a job with `resources` alone, so nobody would run this one")
    atexit.register(_end, is_own=True)
    return workers if url else max(workers, 1)


def _on_uncaught(kind: type[BaseException], error: BaseException, trace: Any) -> None:
    if kind is not KeyboardInterrupt:
        return sys.__excepthook__(kind, error, trace)
    _end()
    say(INTERRUPTED)
    sys.exit(130)


@atexit.register
def _end(is_own: bool = False) -> None:
    """Luigi gives up when a task's process dies, or the scheduler loses its state. Both call for resuming."""
    for watch in (watch for watch in end_watch(*WATCHED) if watch.row and watch.record.file.exists()):
        if (run := RunRecord.load(watch.store, watch.name)).outcome == "finished":
            continue
        deaths = [state.get("deaths") for state in run.store.failures(run.keys).values()]
        # A script that calls `luigi.run` has no --module, and may do other things, which must not be repeated.
        if is_own and any(word.startswith("--module") for word in sys.argv):
            lost = not deaths and watch.url and ask_scheduler(watch.url, "dep_graph", task_id=watch.row) == {}
            if lost or ({*deaths} == {1} and _RESUMED not in os.environ):
                say(f"{'The scheduler has lost this run' if lost else 'A process died'}; trying once more.")
                os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], os.environ | {_RESUMED: "yes"})
        post_ending(run, watch.url, watch.row)
        if is_own and deaths:
            say(f"Failed tasks: {len(deaths)}. `lateen status` lists them; the same command resumes the run.")
