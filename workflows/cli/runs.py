"""The verbs that list runs and tend the store."""

import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click
from tqdm import tqdm

from lateen.data.errors import InputError
from lateen.workflows.stages import Store
from lateen.workflows.stages.store import cleaning
from lateen.workflows.stages.store.runs import RunRecord, all_runs, kept_runs
from lateen.workflows.ui.pages import shown_path, stage_command

store_option = click.option(
    "--store", metavar="FOLDER", help="The cache of stages. Default: $LATEEN_STORE, or .lateen."
)


@click.command()
@click.argument("out", required=False)
@store_option
@click.option("--stages", is_flag=True, help="List every stage, with its key.")
def status(out: str | None, store: str | None, stages: bool) -> None:
    """List the runs, or the one in the folder OUT, with their done, pending and failed stages."""
    cache = Store(store)
    runs = _chosen_runs(cache, out)
    click.echo("\n\n".join("\n".join(_described(cache, run, stages)) for run in runs) or f"No runs in {cache.folder}")


def _described(store: Store, run: RunRecord, every_stage: bool) -> Iterator[str]:
    overall = "running" if run.is_running else run.outcome
    statuses = {key: store.status(key) for key in run.tasks}
    counts = Counter(statuses.values())
    kinds = ("done", *["running"] * (counts["running"] > 0), "pending", "failed")
    started = time.strftime("%Y-%m-%d %H:%M", time.localtime(run.started))
    yield f"{shown_path(run.out)}: {run.task}, {overall} (started {started})"
    yield f"  {len(statuses)} stages: " + ", ".join(f"{counts[kind]} {kind}" for kind in kinds)
    for key, kind in statuses.items():
        if every_stage or kind in ("running", "failed"):
            state = store.state(key) if kind in ("running", "failed") else {}
            yield f"  {kind:<8}{key}  {run.tasks[key]}" + (f": {state['figures']}" if "figures" in state else "")
            if "error" in state:
                yield f"    error: {state['error']}\n    rerun: {stage_command(store, key)}"
    if overall in ("failed", "unfinished"):
        if error := store.state(run.name).get("error"):
            yield f"  failed  the job itself\n    error: {error}"
        yield f"  resume: {_resuming(run)}"


@click.command()
@click.argument("stage")
@store_option
@click.option("--run", "out", metavar="OUT", help="Look for the label only in the run with this --out.")
def forget(stage: str, store: str | None, out: str | None) -> None:
    """Drop a stage and all that depends on it, so that they run again.

    STAGE is a label or the start of a key, as `lateen status --stages` lists them. Given a run's --out folder
    instead, this stops keeping that run, so that `lateen gc` frees its stages. No file of results is removed.
    """
    cache = Store(store)
    if runs := _runs_in(cache, stage):
        for run in runs:
            if run.is_running:
                raise InputError(f"{run.out}: this run is running; stop it first")
            run.file.unlink(missing_ok=True)
        click.echo(f"Forgot the run in {stage}. Its results stay; `lateen gc` frees its stages.")
        return
    key = _find_stage(_chosen_runs(cache, out), stage)
    dropped, runs = cleaning.forget_stage(cache, key)
    click.echo(f"Stages forgotten: {len(dropped)}")
    for run in runs:
        click.echo(f"To bring {shown_path(run.out)} up to date: {_resuming(run)}")


@click.command()
@store_option
@click.option("--yes", "-y", is_flag=True, help="Remove without asking.")
@click.option("--dry-run", "-n", is_flag=True, help="Only show what would go, file by file.")
def gc(store: str | None, yes: bool, dry_run: bool) -> None:
    """Free what no kept run needs. Safe beside running jobs.

    A run is kept until its --out folder is removed, moved or taken by another run.
    """
    cache = Store(store)
    if not (files := cleaning.garbage(cache) if cache.stages.is_dir() else {}):
        click.echo(f"Nothing to remove from {cache.folder}")
        return
    stages = sum(file == cache.file(file.stem) for file in files)
    click.echo(
        f"To remove from {cache.folder}: {len(files)} files of {_size(sum(files.values()))}, with {stages} results"
    )
    kept = {(run.out, run.key) for run in kept_runs(cache)}
    for run in (run for run in all_runs(cache) if (run.out, run.key) not in kept):
        click.echo(
            f"  {run.task} in {shown_path(run.out)}, which {'was replaced' if Path(run.out).is_dir() else 'is gone'}"
        )
    if dry_run:
        click.echo("\n".join(f"  {file.relative_to(cache.folder)}" for file in sorted(files)))
    elif yes or click.confirm("Remove them?"):
        click.echo(f"Freed {_size(cleaning.collect(cache, files))}")


def _find_stage(runs: list[RunRecord], name: str) -> str:
    """The key of the one stage that has this label, or whose key starts so."""
    found = {
        key: f"{key} ({label}, in {run.out})"
        for run in runs
        for key, label in run.tasks.items()
        if label == name or (len(name) >= 4 and key.startswith(name))
    }
    if not found:
        raise InputError(f"{name}: no such stage or run; `lateen status --stages` lists them")
    if len(found) > 1:
        raise InputError(f"{name}: {len(found)} stages have this name; give a key: {'; '.join(found.values())}")
    return next(iter(found))


def _chosen_runs(store: Store, out: str | None) -> list[RunRecord]:
    runs = _runs_in(store, out) if out else kept_runs(store)
    if out and not runs:
        raise InputError(f"{out}: no run of the store {store.folder} has this --out")
    return runs


def _runs_in(store: Store, out: str) -> list[RunRecord]:
    return [run for run in kept_runs(store) if Path(run.out).resolve() == Path(out).resolve()]


def _resuming(run: RunRecord) -> str:
    return run.command if Path(run.directory) == Path.cwd() else run.anywhere(run.command)


def _size(size: int) -> str:
    return tqdm.format_sizeof(size, "B")
