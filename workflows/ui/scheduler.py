"""Luigi's own scheduler, whose answers to its page are completed from the store."""

import json
import os
import shlex
from collections.abc import Iterable
from functools import cache
from typing import Any

from luigi.scheduler import Scheduler
from luigi.task_status import DONE

from lateen.workflows.stages import Store
from lateen.workflows.stages.store.runs import RunRecord, all_runs
from lateen.workflows.ui.pages import address_of, progress_of, shown_path, store_id

Rows = dict[str, dict[str, Any]]

_WORKER_LOST = "Its worker stopped answering: it was killed, or lost its connection. The same command resumes the run."


class StoreAwareScheduler(Scheduler):
    """It schedules as Luigi's does. Other people's tasks are shown as they are."""

    def __init__(self, url: str, stores: Iterable[Store], **settings: Any) -> None:
        super().__init__(**settings)
        self.url, self.stores = url, {store_id(store): store for store in stores}

    def load(self) -> None:
        super().load()
        for row in super().task_list(limit=False).values():
            self._note_store(row["params"])

    def add_task(self, **task: Any) -> None:
        self._note_store(task.get("params") or {})
        super().add_task(**task)

    def task_list(self, *args: Any, **kwargs: Any) -> Any:
        rows = super().task_list(*args, **kwargs)
        return rows if "num_tasks" in rows else self._completed(rows, drop_superseded=True)

    def dep_graph(self, *args: Any, **kwargs: Any) -> Rows:
        return self._completed(super().dep_graph(*args, **kwargs))

    def inverse_dep_graph(self, *args: Any, **kwargs: Any) -> Rows:
        return self._completed(super().inverse_dep_graph(*args, **kwargs))

    def fetch_error(self, task_id: str, **kwargs: Any) -> dict[str, Any]:
        """With a command that is quoted for the shell, and that runs on this scheduler."""
        answer = super().fetch_error(task_id, **kwargs)
        if not (run := _run_of(params := answer.get("taskParams") or {}, all_runs)):
            return answer
        if "key" in params:
            options = [f"--{name.replace('_', '-')}={params[name]}" for name in ("key", "store", "of_run", "attempt")]
            words = [answer["taskModule"], answer["taskFamily"], *options]
        elif run.command.startswith("luigi"):
            words = shlex.split(run.command)[2:-1]
        else:
            return answer
        return answer | {
            "error": answer["error"] if json.loads(answer["error"] or "null") else json.dumps(_WORKER_LOST),
            "displayName": _title(params, run),
            "taskModule": shlex.quote(words[0]),
            "taskFamily": shlex.join([*words[1:], "--scheduler-url", self.url]),
            "taskParams": None,
        }

    def _note_store(self, params: dict[str, str]) -> None:
        if _is_lateens(params):
            self.stores.setdefault(store_id(store := Store(params["store"])), store)

    def _completed(self, rows: Rows, drop_superseded: bool = False) -> Rows:
        stores = cache(lambda folder: all_runs(Store(folder)))
        for task_id, row in list(rows.items()):
            if not _is_lateens(params := row["params"]):
                continue
            run, runs = _run_of(params, lambda store: stores(store.folder)), stores(Store(params["store"]).folder)
            out, attempt = run.out if run else os.path.normpath(params.get("out", "")), _time_of(params)
            superseded = any(other.out == out and other.started > attempt for other in runs)
            if drop_superseded and superseded and (row["status"] != DONE or not run):
                del rows[task_id]
            elif run:
                row |= {"tracking_url": address_of(run), "display_name": _title(params, run)}
                row["params"] = _shown(params, run, is_current=not superseded and row["status"] != DONE)
        return rows


def _is_lateens(params: dict[str, str]) -> bool:
    return "attempt" in params and bool(params.get("store")) and ("of_run" in params or "out" in params)


def _time_of(params: dict[str, str]) -> float:
    """When a task's attempt began. A job in a pipeline has none, and belongs to the latest run in its folder."""
    try:
        return float(params["attempt"])
    except ValueError:
        return float("inf")


def _run_of(params: dict[str, str], runs_in: Any) -> RunRecord | None:
    """A job that found nothing to do has the last run in its folder, until another comes."""
    runs: list[RunRecord] = runs_in(Store(params["store"])) if _is_lateens(params) else []
    if "of_run" in params:
        return next((run for run in runs if run.name == params["of_run"]), None)
    runs = [run for run in runs if run.out == os.path.normpath(params["out"])]
    own = [run for run in runs if run.started == _time_of(params)]
    return next((run for run in own or runs[-1:] if run.started <= _time_of(params)), None)


def _title(params: dict[str, str], run: RunRecord) -> str:
    return f"{params.get('label') or run.task} in {shown_path(run.out)}"


def _shown(params: dict[str, str], run: RunRecord, is_current: bool) -> dict[str, str]:
    """The parameters that tell a person something. `lateen join` reads a network's store and run."""
    if "of_run" in params:
        names = ["key"] if "key" in params else ["store", "of_run"]
        return {"label": params["label"], "run": shown_path(run.out), **{name: params[name] for name in names}}
    given = {name: value for name, value in params.items() if f"--{name.replace('_', '-')}" in run.command.split()}
    return ({"progress": progress_of(run)} if is_current else {}) | given | {"out": shown_path(run.out)}
