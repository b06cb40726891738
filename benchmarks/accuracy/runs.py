"""What all the tables share: running a task in the current folder, and printing rows."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any

import luigi

from lateen.data.formats import conllu
from lateen.data.treebank import Treebank

DATA = Path(os.environ["LATEEN_DATA"]).absolute()
WSJ = DATA / "wsj-sample/wsj-sample.dp.gz"

Row = dict[str, Any]
Table = dict[str, Row]
"""Rows by their names, each with its cells by column."""


def results(task: type[luigi.Task], **options: Any) -> Path:
    """The folder of a finished run."""
    job = task(store="store", **options)
    if not luigi.build([job], local_scheduler=True, log_level="WARNING"):
        raise SystemExit(f"failed: {job}")
    return Path(job.output()["scores.json"].path).parent


def scores(task: type[luigi.Task], **options: Any) -> dict[str, Any]:
    return json.loads((results(task, **options) / "scores.json").read_text("utf-8"))


def saved(*parts: Treebank | str) -> str:
    """A file with these parts, named by its contents."""
    contents = b"".join(part.encode() if isinstance(part, str) else conllu.write(part) for part in parts)
    (path := Path(f"input-{hashlib.sha256(contents).hexdigest()[:16]}")).write_bytes(contents)
    return str(path)


def with_spread(mean: float, spread: float | None) -> str:
    return f"{mean:.1f} ± {spread:.1f}" if spread and spread >= 0.05 else f"{mean:.1f}"


def markdown(table: Table) -> str:
    columns = list(dict.fromkeys(column for row in table.values() for column in row))
    rows = [[name, *(row.get(column, "") for column in columns)] for name, row in table.items()]
    header, *lines = ("| " + " | ".join(map(_cell, cells)) + " |" for cells in [["", *columns], *rows])
    return "\n".join([header, "|---|" + "--:|" * len(columns), *lines])


def _cell(value: Any) -> str:
    return f"{value:.1f}" if isinstance(value, float) else str(value)
