"""A run's network as the store has it now. None of the user's code is imported, and no stage is run."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from lateen.data import records
from lateen.data.errors import InputError
from lateen.workflows.reports.diagram import Part, parts_of
from lateen.workflows.reports.nodes import Measures, Node
from lateen.workflows.stages import Stage, Store
from lateen.workflows.stages.network.stage import in_order
from lateen.workflows.stages.store.runs import RunRecord

_NO_NOTES = {"trace": [], "cpu_seconds": 0.0}


def parts_of_run(run: RunRecord) -> list[Part]:
    """The parts of the report's diagram, with nodes that know nothing of their results yet."""
    return _parts(run.store.folder, tuple(run.tasks.items()))


def node_now(store: Store, stage: Stage, status: str) -> Node:
    """A task with its notes if it is done, and else with what it last told of itself."""
    if status == "done":
        with suppress(InputError, OSError):
            file = store.file(stage.key)
            return Node(stage, _NO_NOTES | _notes(file, file.stat().st_mtime_ns), Measures(), status=status)
    state = store.state(stage.key) if status in ("running", "failed") else {}
    return Node(stage, _NO_NOTES | state, Measures(), status=status)


@lru_cache(4096)
def _notes(file: Path, modified: int) -> dict[str, Any]:
    return records.load_notes(file)


@lru_cache(8)
def _parts(folder: Path, labels: tuple[tuple[str, str], ...]) -> list[Part]:
    entry, tasks, stages = lru_cache(None)(Store(folder).entry), dict(labels), dict[str, Stage]()
    for key, inputs in in_order(tasks, lambda key: list(_keys_in(entry(key)["recipe"].get("arguments")))).items():
        below, path = tuple(map(stages.__getitem__, inputs)), tasks.get(key, entry(key)["label"]).split(" / ")
        stages[key] = Stage(entry(key)["kind"], entry(key)["recipe"], key, below, tuple(path), place="")
    return parts_of([Node(stages[key], _NO_NOTES, Measures()) for key in tasks]) if tasks else []


def _keys_in(arguments: Any) -> Iterator[str]:
    if isinstance(arguments, dict) and arguments.keys() == {"stage"} and isinstance(arguments["stage"], str):
        yield arguments["stage"]
    elif isinstance(arguments, dict | list):
        for part in arguments.values() if isinstance(arguments, dict) else arguments:
            yield from _keys_in(part)
