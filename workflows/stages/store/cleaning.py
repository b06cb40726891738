"""Removing from the store: a stage with all that depends on it, or whatever no kept run needs."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from lateen.data.errors import InputError
from lateen.data.files import TEMPORARY_SUFFIX
from lateen.workflows.stages.store.folder import PYTHON, WHOLE_STORE
from lateen.workflows.stages.store.runs import RunRecord, kept_runs
from lateen.workflows.stages.store.store import Store

# What a file belongs to: a stage, a run or a lease. A file that is named otherwise is not Lateen's to remove.
_OWNER = re.compile(r"\.?((?:[0-9a-f]{24}|python)(?:-[0-9a-f]{8})?)\.(?:json|npz|checkpoint|state|lock|lease|conllu)")


def forget_stage(store: Store, key: str) -> tuple[list[str], list[RunRecord]]:
    """Drop a stage's result and all that depend on it. Gives the keys that had one, and the runs to run again."""
    with store.lock(WHOLE_STORE):
        users: dict[str, list[str]] = {}
        for file in store.stages.glob(f"{'?' * len(key)}.json"):
            with suppress(InputError):
                for needed in store.entry(file.stem)["needs"]:
                    users.setdefault(needed, []).append(file.stem)
        keys, runs = [key], [run for run in kept_runs(store) if key in run.tasks]
        for each in keys:
            keys += users.pop(each, [])
        if store.is_leased_by(PYTHON) or any(run.is_running for run in runs) or any(map(store.is_locked, keys)):
            raise InputError(f"{store.entry(key)['label']}: a running job needs this stage; stop it first")
        for run in runs:
            run.folder.expire(run.key)
        dropped = list(filter(store.has, set(keys)))
        for file in (store.file(each, kind) for each in keys for kind in ("npz", "checkpoint.npz", "state.json")):
            file.unlink(missing_ok=True)
    return dropped, runs


def garbage(store: Store) -> dict[Path, int]:
    """The files that no kept run needs, and the scraps of killed processes, with their sizes."""
    runs, found = kept_runs(store), {}
    kept = {key for run in runs for key in run.keys}
    in_use = {key for run in runs if run.is_running for key in run.keys}
    # Texts are treebanks that were given from Python, and a `luigi` command may have been pointed at one since.
    texts = [file for file in store.folder.glob("texts/*") if not any(file.name in run.command for run in runs)]
    files = [*texts, *store.stages.glob("*"), *store.locks.glob("*"), *store.runs.glob("*")]
    for file in [] if store.is_leased_by(PYTHON) else files:
        owned, needed = _OWNER.match(file.name), in_use if file.name.endswith(TEMPORARY_SUFFIX) else kept
        if owned and owned[1] not in needed and not store.is_locked(owned[1]):
            with suppress(FileNotFoundError):
                found[file] = file.stat().st_size
    return found


def collect(store: Store, files: Iterable[Path]) -> int:
    """Remove those of the files that are still garbage, and give the bytes freed."""
    with store.lock(WHOLE_STORE):
        doomed = (still := garbage(store)).keys() & set(files)
        for file in doomed:
            file.unlink(missing_ok=True)
    return sum(still[file] for file in doomed)
