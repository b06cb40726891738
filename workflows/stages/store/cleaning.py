"""Removing from the store: a stage with all that depends on it, or whatever no kept run needs."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from lateen.data.errors import InputError
from lateen.data.files import TEMPORARY_SUFFIX
from lateen.workflows.stages.store.folder import WHOLE_STORE
from lateen.workflows.stages.store.out_folder import OutFolder
from lateen.workflows.stages.store.runs import RunRecord, all_runs, kept_runs, run_file
from lateen.workflows.stages.store.store import Store

# What a file belongs to: a stage, a run or a lease. A file that is named otherwise is not Lateen's to remove.
_OWNER = re.compile(r"\.?((?:[0-9a-f]{24}|python)(?:-[0-9a-f]{8})?)\.(?:json|npz|checkpoint|state|lock|lease)")


def find_stage(runs: Iterable[RunRecord], name: str) -> str:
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


def forget_stage(store: Store, key: str) -> tuple[list[str], list[RunRecord]]:
    """Drop a stage's result and all that depend on it. Gives the keys that had one, and the runs to run again."""
    with store.lock(WHOLE_STORE):
        keys = _with_dependants(store, key)
        if key in _in_use(store) or any(map(store.is_locked, keys)):
            raise InputError(f"{store.entry(key)['label']}: a running job needs this stage; stop it first")
        runs = [run for run in kept_runs(store) if key in run.tasks]
        for run in runs:
            OutFolder(Path(run.out)).expire(run.key)
        dropped = list(filter(store.has, keys))
        for key in keys:
            for file in store.value_file(key), store.checkpoint_file(key), store.state_file(key):
                file.unlink(missing_ok=True)
    return dropped, runs


def forget_run(store: Store, run: RunRecord) -> None:
    """Stop keeping a run's stages. Its results stay."""
    if run.is_running(store):
        raise InputError(f"{run.out}: this run is running; stop it first")
    run_file(store, run.name).unlink(missing_ok=True)


def collect(store: Store, files: Iterable[Path]) -> int:
    """Remove those of the files that are still garbage, and give the bytes freed."""
    with store.lock(WHOLE_STORE):
        doomed = (still := garbage(store)).keys() & set(files)
        for file in doomed:
            file.unlink(missing_ok=True)
    return sum(still[file] for file in doomed)


def garbage(store: Store) -> dict[Path, int]:
    """The files that no kept or running run needs, and the scraps of killed processes, with their sizes."""
    in_use, runs = _in_use(store), kept_runs(store)
    kept = {key for run in runs for key in (run.name, *run.tasks, *run.inputs)}
    # Texts are treebanks that were given from Python, and a `luigi` command may have been pointed at one since.
    texts = [] if "python" in in_use else (store.folder / "texts").glob(f"{'[0-9a-f]' * 24}.conllu")
    found = {file: file.stat().st_size for file in texts if not any(file.name in run.command for run in runs)}
    for file in [*store.stages.glob("*"), *store.locks.glob("*"), *(store.folder / "runs").glob("*")]:
        if not (match := _OWNER.match(file.name)) or match[1] in in_use:
            continue
        if (match[1] not in kept or file.name.endswith(TEMPORARY_SUFFIX)) and not store.is_locked(match[1]):
            with suppress(FileNotFoundError):
                found[file] = file.stat().st_size
    return found


def _in_use(store: Store) -> set[str]:
    names = {key for run in all_runs(store) if run.is_running(store) for key in (*run.tasks, *run.inputs)}
    for lease in store.leases():
        with suppress(FileNotFoundError):  # Its job has just ended.
            names.update([lease.stem, lease.stem.partition("-")[0], *lease.read_text().split()])
    return names


def _with_dependants(store: Store, key: str) -> list[str]:
    users = defaultdict(list)
    for file in store.stages.glob(f"{'?' * len(key)}.json"):
        with suppress(InputError):
            for needed in store.entry(file.stem)["needs"]:
                users[needed].append(file.stem)
    keys = [key]
    for each in keys:
        keys += users.pop(each, [])
    return list(dict.fromkeys(keys))
