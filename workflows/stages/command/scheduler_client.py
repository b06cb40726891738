"""What a running command tells the scheduler's page and the live page, beyond what Luigi does."""

import html
import json
import re
import traceback
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import requests

from lateen.data.errors import one_line, own_frame
from lateen.data.files import write_text

if TYPE_CHECKING:
    from lateen.workflows.stages.store.runs import RunRecord

INTERRUPTED = "Interrupted. The same command resumes the run."


def ask_scheduler(url: str, method: str, **arguments: Any) -> Any:
    """The answer to one of `luigid`'s public calls, or None at once if there is none."""
    with suppress(OSError, ValueError, LookupError, TypeError):  # Also a bad address, or another kind of server.
        answer = requests.post(f"{url.rstrip('/')}/api/{method}", {"data": json.dumps(arguments)}, timeout=10)
        return answer.json()["response"]


def as_message(text: str) -> str:
    """Luigi's page shows a message as text at first, and then as HTML. So only what HTML would misread is escaped."""
    return re.sub(r"<(?=[A-Za-z/!?])|&(?=[\w#])", lambda found: html.escape(found[0]), text)


def explained(error: BaseException, label: str, run: "RunRecord | None") -> str:
    """A failure for the scheduler's page: first the error and the user's own line, then how to go on."""
    lines = [f"{label}: {one_line(error)}", f"    {own_frame(error).line}", ""]
    resume = ["To resume the whole run, also after editing the code:", run.anywhere(run.command), ""] if run else []
    return "\n".join([*lines, *resume, *traceback.format_exception(error)])


def post_progress(run: "RunRecord", url: str, row: str, share: float, text: str) -> None:
    """Leave a run's progress in the store, and on its row of the scheduler at `url`, if it has one."""
    with suppress(OSError):
        write_text(run.store.file(run.name, "state.txt"), text)
    if url:
        ask_scheduler(url, "set_task_status_message", task_id=row, status_message=as_message(text))
        ask_scheduler(url, "set_task_progress_percentage", task_id=row, progress_percentage=int(100 * share))


def post_ending(run: "RunRecord", url: str, row: str) -> None:
    """For a run that failed or was interrupted. Luigi would leave its job pending, and its stages running."""
    failures = run.store.failures(run.keys)
    errors = [f"{run.tasks.get(key, run.task)}: {state['error']}" for key, state in failures.items()]
    if not errors:
        with suppress(OSError):
            write_text(run.store.file(run.name, "state.txt"), INTERRUPTED)
    for task_id, task in ((url and ask_scheduler(url, "dep_graph", task_id=row, include_done=False)) or {}).items():
        is_ours = task_id == row or task_id.startswith(("Stage.", "Run.Network"))
        is_left_to_others = len(task["workers"]) > 1 and not errors
        if not is_ours or is_left_to_others or task["status"] not in ("PENDING", "RUNNING"):
            continue
        if errors and task_id == row:
            _set_status(url, row, task, "FAILED", "\n".join([*errors, "", "To resume:", run.anywhere(run.command)]))
        elif task["status"] == "RUNNING" or not (errors or task_id.startswith("Stage.")):
            for status in ["FAILED"] * (task["status"] == "RUNNING") + ["DISABLED"]:  # A running task can only end.
                _set_status(url, task_id, task, status, INTERRUPTED)


def _set_status(url: str, task_id: str, task: dict[str, Any], status: str, text: str) -> None:
    worker = task.get("worker_running") or next(iter(task["workers"]), "lateen")
    ask_scheduler(url, "add_task", task_id=task_id, worker=worker, status=status, runnable=False, expl=json.dumps(text))
    ask_scheduler(url, "set_task_status_message", task_id=task_id, status_message=as_message(text))
