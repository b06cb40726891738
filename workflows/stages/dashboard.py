"""`luigid` for Lateen: Luigi's own scheduler and pages, with stages named by their labels, and links to reports."""

import asyncio
import html
import logging
import signal
from collections import Counter
from pathlib import Path
from typing import Any

import luigi.server
from luigi.scheduler import Scheduler
from luigi.task_status import DONE, FAILED, RUNNING
from tornado import httpserver, ioloop, netutil, web

from lateen.data.errors import InputError
from lateen.workflows.stages.results import OutFolder

ADDRESS = "127.0.0.1"  # luigid has no login.
_LEGIBLE = 40
_WEEK = 7 * 24 * 3600
_GRAPH_SCRIPT = "static/visualiser/js/graph.js"
# Luigi's drawing gives each name a row, which for labels makes one long column. Have it use a row for each depth.
_GRAPH_EDITS = {
    "var selfDependencies = false": "var selfDependencies = true",
    "nodeHeight + 100": "nodeHeight + 40",
    "var jitterWidth = 100": "var jitterWidth = 0",
    '.attr("y", 3)': '.attr("x", 10).attr("y", 3)',
}

Graph = dict[str, dict[str, Any]]


class Dashboard(Scheduler):
    def report_of(self, task_id: str) -> Path | None:
        task = self._state.get_task(task_id)
        if task and task.status == DONE and "out" in task.params and OutFolder(Path(task.params["out"])).key:
            return Path(task.params["out"], "report.html")
        return None

    def dep_graph(self, task_id: str, include_done: bool = True, **_: Any) -> Graph:
        return _as_text(one_level(super().dep_graph(task_id, include_done), task_id))

    def inverse_dep_graph(self, task_id: str, include_done: bool = True, **_: Any) -> Graph:
        return _as_text(one_level(super().inverse_dep_graph(task_id, include_done), task_id))

    def _serialize_task(self, task_id: str, *args: Any, **kwargs: Any) -> dict[str, Any]:
        task = super()._serialize_task(task_id, *args, **kwargs)
        if label := task["params"].get("label"):
            task |= {"name": html.escape(label, quote=False), "display_name": label}
        elif "out" in task["params"]:
            task["display_name"] = f"{task['name']} in {task['params']['out']}"
        task["params"] = {name: value for name, value in task["params"].items() if value and name != "label"}
        return task | ({"tracking_url": f"/report/{task_id}"} if self.report_of(task_id) else {})


def one_level(graph: Graph, root: str) -> Graph:
    """The root's level in full, with what it starts from; or, for a root in no level, each level as its last stage.

    A level is the widest scope of labels that has few enough tasks to be read.
    """
    if len(graph) <= _LEGIBLE // 2:
        return graph
    scopes = {task_id: _scopes(task["name"]) for task_id, task in graph.items()}
    sizes = Counter(scope for its in scopes.values() for scope in its)
    level = {task_id: next((s for s in its if sizes[s] <= _LEGIBLE), task_id) for task_id, its in scopes.items()}
    deps = {task_id: [dep for dep in task["deps"] if dep in graph] for task_id, task in graph.items()}
    if level[root] != root:
        inside = {task_id: graph[task_id] for task_id in graph if level[task_id] == level[root]}
        return {dep: graph[dep] | {"deps": []} for task_id in inside for dep in deps[task_id]} | inside
    ends = {root} | {dep for task_id in graph for dep in deps[task_id] if level[dep] != level[task_id]}
    folded = {}
    for end in ends:
        hidden = [end]
        for task_id in hidden:
            hidden += [dep for dep in deps[task_id] if dep not in ends and dep not in hidden]
        statuses = {graph[task_id]["status"] for task_id in hidden}
        folded[end] = graph[end] | {
            "deps": sorted({dep for task_id in hidden for dep in deps[task_id] if dep in ends}),
            "status": next((status for status in (FAILED, RUNNING) if status in statuses), graph[end]["status"]),
        }
    return folded


def _scopes(label: str) -> list[str]:
    parts = label.split(" / ")
    return [" / ".join(parts[:length]) for length in range(1, len(parts))]


def _as_text(graph: Graph) -> Graph:
    """The graph's tooltips show parameters as HTML."""
    return {
        task_id: task | {"params": {name: html.escape(value, quote=False) for name, value in task["params"].items()}}
        for task_id, task in graph.items()
    }


class _ReportPage(web.RequestHandler):
    """Browsers follow no link from a web page to a file."""

    def initialize(self, dashboard: Dashboard) -> None:
        self._dashboard = dashboard

    def get(self, task_id: str) -> None:
        if not (report := self._dashboard.report_of(task_id)) or not report.is_file():
            raise web.HTTPError(404)
        self.write(report.read_bytes())


class _GraphScript(web.RequestHandler):
    def get(self) -> None:
        script = (Path(luigi.__file__).parent / _GRAPH_SCRIPT).read_text("utf-8")
        for old, new in _GRAPH_EDITS.items():
            script = script.replace(old, new)
        self.set_header("Content-Type", "text/javascript")
        self.write(script)


def serve(port: int, state_path: Path) -> None:
    """Run the scheduler until Ctrl-C or SIGTERM."""
    state_path.parent.mkdir(parents=True, exist_ok=True)
    try:
        sockets = netutil.bind_sockets(port, ADDRESS)
    except OSError as error:
        raise InputError(f"port {port}: {error.strerror}; is `lateen ui` running? Else choose a --port") from None
    dashboard = Dashboard(state_path=str(state_path), remove_delay=_WEEK, stable_done_cooldown_secs=0)
    dashboard.load()
    application = luigi.server.app(dashboard)
    pages: Any = [("/report/(.+)", _ReportPage, {"dashboard": dashboard}), (f"/{_GRAPH_SCRIPT}", _GraphScript)]
    application.add_handlers(".*", pages)
    logging.getLogger("tornado.access").setLevel(logging.ERROR)

    async def listen() -> None:
        httpserver.HTTPServer(application).add_sockets(sockets)
        ioloop.PeriodicCallback(dashboard.prune, 60_000).start()
        loop, stopped = asyncio.get_running_loop(), asyncio.Event()
        for number in signal.SIGINT, signal.SIGTERM:
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stopped.set))
        bound = sockets[0].getsockname()[1]
        print(f"Luigi is at http://{ADDRESS}:{bound}/ until Ctrl-C.")
        option = "" if bound == 8082 else f" and with --scheduler-port {bound}"
        print(f"Give `luigi` commands without --local-scheduler{option} to see them there.", flush=True)
        await stopped.wait()

    asyncio.run(listen())
    dashboard.dump()
