"""The list of runs, and a live page for each. All is read from the store, and nothing is changed."""

import shlex
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from lateen.data.errors import InputError, counted
from lateen.data.records import fingerprint
from lateen.workflows.reports.builder import Report, render
from lateen.workflows.reports.curves import curve_of, curve_plots
from lateen.workflows.reports.diagram import Part, drawn
from lateen.workflows.stages import Store
from lateen.workflows.stages.command.scheduler_client import INTERRUPTED
from lateen.workflows.stages.store.runs import RunRecord, all_runs
from lateen.workflows.ui.stored_network import node_now, parts_of_run

_DRAWN_WHOLE, _UNFOLDED_WHOLE, _MOST_PARTS, _MOST_CURVES = 600, 70, 20, 16
_STATUSES = ("done", "running", "pending", "failed")


def store_id(store: Store) -> str:
    return fingerprint(str(store.folder))[:8]


def address_of(run: RunRecord) -> str:
    return f"/runs/{store_id(run.store)}/{run.name}"


def shown_path(folder: str) -> str:
    return folder.removeprefix(f"{Path.cwd()}/")


def status_of(run: RunRecord) -> str:
    """`running`, `finished`, `failed`, `interrupted`, `replaced` by a later run in its folder, or `unfinished`."""
    if (outcome := "running" if run.is_running else run.outcome) != "unfinished":
        return outcome
    if _last_word(run) == INTERRUPTED:
        return "interrupted"
    return "replaced" if run.folder.key not in (None, run.key) and all(map(run.store.has, run.tasks)) else outcome


def progress_of(run: RunRecord) -> str:
    return f"{status_of(run)}, {sum(map(run.store.has, run.tasks)):,} of {counted(len(run.tasks), 'stage')} done"


def list_of_runs(stores: Sequence[Store]) -> str:
    runs = sorted((run for store in stores for run in all_runs(store)), key=lambda run: -run.started)
    rows = [
        {
            "address": address_of(run),
            "out": shown_path(run.out),
            "task": run.task,
            "status": status_of(run),
            "done": sum(map(run.store.has, run.tasks)),
            "total": len(run.tasks),
            "started": time.strftime("%Y-%m-%d %H:%M", time.localtime(run.started)),
        }
        for run in runs
    ]
    page = Report("Lateen: runs")
    page.drawing(render("runs.html", rows=rows))
    page.text(f"From {', '.join(str(store.folder) for store in stores)}. For another store: lateen ui --store FOLDER")
    return _live(page)


def live_page(run: RunRecord) -> str:
    page, status = Report(f"Lateen: {run.task} in {shown_path(run.out)}"), status_of(run)
    statuses = {key: run.store.status(key) for key in run.tasks}
    counts, report = Counter(statuses.values()), f"{address_of(run)}/report" if status == "finished" else ""
    page.drawing(render("progress.html", status=status, done=counts["done"], total=len(statuses), report=report))
    page.text(f"{counted(len(statuses), 'stage')}: " + ", ".join(f"{counts[each]:,} {each}" for each in _STATUSES))
    if status in ("running", "finished"):
        page.code(_last_word(run) or "Starting" if status == "running" else run.folder.summary or "")
    else:
        replaced = "Another run has since written to its folder, so its report is gone. To have it again:"
        page.text(replaced if status == "replaced" else "To resume it:")
        page.code(run.anywhere(run.command))
    for key, state in list(run.store.failures(run.keys).items())[:_MOST_PARTS]:
        if statuses.get(key, "failed") == "failed":
            page.heading(f"Failed: {run.tasks.get(key, run.task)}")
            page.code(state["error"])
            if key in statuses:
                page.text("To run this stage alone, as under a debugger:")
                page.code(run.anywhere(stage_command(run.store, key)))
    try:
        _describe_network(page, run, statuses)
    except InputError:
        page.text("The store no longer holds this run's network.")
    return _live(page)


def report_or_note(run: RunRecord) -> bytes | str:
    """The run's own report. Once its folder holds another's, the live page says so."""
    with suppress(OSError):
        report = Path(run.out, "report.html").read_bytes()
        if run.outcome == "finished":
            return report
    return live_page(run)


def stage_command(store: Store, key: str) -> str:
    """The command that runs one stage alone."""
    entry, options = store.entry(key), ["--key", key, "--store", str(store.folder), "--local-scheduler"]
    return shlex.join(["luigi", "--module", entry["module"], f"Stage.{entry.get('task')}", *options])


def _describe_network(page: Report, run: RunRecord, statuses: dict[str, str]) -> None:
    parts = parts_of_run(run)
    found = [{statuses[node.stage.key] for node in part.nodes} for part in parts]
    active = [part for part, its in zip(parts, found, strict=True) if its & {"running", "failed"}]
    active = active or [part for part, its in zip(parts, found, strict=True) if "pending" in its][:1]
    shown = parts if len(statuses) <= _DRAWN_WHOLE else active[:_MOST_PARTS]
    stages = {each.key: each for part in shown for node in part.nodes for each in [*node.stage.needs(), node.stage]}
    nodes = {key: node_now(run.store, stage, statuses[key]) for key, stage in stages.items()}
    nodes = {key: node.with_ties(nodes) for key, node in nodes.items()}
    traced = list(filter(curve_of, nodes.values()))
    if running := [node for node in traced if node.status == "running"]:
        page.plot("The stages that are running now.", *curve_plots(running[:_MOST_CURVES]))
    elif traced and run.is_running:  # So that the page does not jump.
        page.plot("A finished stage. Those that are running have traced no steps yet.", *curve_plots(traced[-1:]))
    page.heading("The network")
    page.text("Green is done, blue is running, white is pending and red has failed. Point at a node for more.")
    if len(shown) < len(parts):
        page.text(f"Of {len(parts):,} parts, only those that are running, failed or next are drawn.")
    for part in shown:
        own = [nodes[node.stage.key] for node in part.nodes]
        title = f"{part.name}: {sum(node.status == 'done' for node in own)} of {len(own)} done"
        with page.folded(title, unfolded=len(statuses) <= _UNFOLDED_WHOLE or part in active):
            page.drawing(drawn(Part(part.scope, own), nodes))


def _last_word(run: RunRecord) -> str:
    with suppress(OSError):
        return run.store.file(run.name, "state.txt").read_text("utf-8")
    return ""


def _live(page: Report) -> str:
    return page.html().replace("</body>", f"{render('live.html')}</body>")
