"""Running a network in this process, and what a notebook can then ask of it."""

from __future__ import annotations

import copy
import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd
from tqdm import tqdm

from lateen.data.errors import InputError, excerpt
from lateen.data.files import writing
from lateen.data.formats import conllu
from lateen.data.grammar import Grammar
from lateen.data.treebank import Treebank
from lateen.workflows.grammar.job import NetworkJob
from lateen.workflows.grammar.report import measured_nodes
from lateen.workflows.grammar.text import Text
from lateen.workflows.parsed_text import ParsedText
from lateen.workflows.reports.builder import Report
from lateen.workflows.reports.nodes import Node
from lateen.workflows.stages import Results, Stage, Store
from lateen.workflows.stages.results import OutFolder

Network = Callable[[Text], Stage | Sequence[Stage]]


def run(network: type[NetworkJob] | Network, **options: Any) -> Run:
    """Run a task, such as `GIFJ`, or a function from a Text to stages.

    The options are the task's, with `_` for `-`. Wherever one names a corpus, a Treebank will do.
    """
    if not callable(network) or (isinstance(network, type) and not issubclass(network, NetworkJob)):
        raise TypeError(f"expected a task that learns a grammar, or a function from a Text to stages; got {network!r}")
    store = Store(options.get("store"))
    options = {name: _saved(value, store) if isinstance(value, Treebank) else value for name, value in options.items()}
    # Luigi hands out one instance for equal options. A copy has no plan yet, so it sees edited files and code.
    job = copy.copy((network if isinstance(network, type) else PythonNetwork)(**options))
    if isinstance(job, PythonNetwork):
        job.function, job.given = network, options
    with job.while_running(), store.holding(job.planned):
        for stage in tqdm(store.missing(job.planned), unit="stage", delay=2, leave=False):
            store.execute(stage.key)
        results = job.results(store)
    results.report.provenance(job.command, job.input_digests)
    finished = Run(job, results)
    if options.get("out"):
        finished.save(job.out)
    return finished


@dataclass(repr=False)
class Run:
    """A finished network."""

    _job: NetworkJob
    _results: Results

    def __repr__(self) -> str:
        return self._results.summary

    @property
    def grammar(self) -> Grammar:
        return self._results.files["grammar.npz"]

    @property
    def scores(self) -> dict[str, Any]:
        """What `scores.json` holds."""
        return self._results.scores

    @property
    def report(self) -> Report:
        return self._results.report

    @cached_property
    def parsed(self) -> ParsedText:
        """The test text."""
        return self._job.parsed(self._job.cache.value(self._job.planned[1]))

    def stages(self) -> pd.DataFrame:
        """A row for each node of the report's diagram."""
        return pd.DataFrame([node.row() for node in self._nodes])

    def traces(self) -> pd.DataFrame:
        """A row for each step of each optimizer."""
        names = [{"stage": node.stage.label, "key": node.stage.key} for node in self._nodes]
        steps = [name | step for name, node in zip(names, self._nodes, strict=True) for step in node.notes["trace"]]
        return pd.DataFrame(steps)

    def value(self, stage: str) -> Any:
        """What a stage gave, by its label or key in `stages()`."""
        keys = [node.stage.key for node in self._nodes if stage in (node.stage.label, node.stage.key)]
        if len(keys) != 1:
            raise InputError(f"{len(keys)} stages are called {excerpt(stage, 60)}; take a key from stages()")
        return self._job.cache.value(keys[0])

    def save(self, folder: str | PathLike[str]) -> None:
        """Write the files of `--out`."""
        out, contents = OutFolder(Path(folder).expanduser().absolute()), self._results.contents()
        out.check_spares(map(Path, self._job.input_digests), contents)
        out.publish(self._job.key, self._results.summary, contents)

    @cached_property
    def _nodes(self) -> list[Node]:
        return measured_nodes(self._job, self._job.cache, self.grammar)[0]


class PythonNetwork(NetworkJob):
    """A network that `api.run` was given as a function."""

    function: Any
    given: dict[str, Any]

    def network(self, text: Text) -> Stage | Sequence[Stage]:
        return self.function(text)

    @property
    def command(self) -> str:
        options = "".join(f", {name}={getattr(self, name)!r}" for name in self.given)
        return f"api.run({getattr(self.function, '__name__', 'network')}{options})"


def _saved(treebank: Treebank, store: Store) -> Path:
    """Jobs read files, so a treebank in memory becomes one, named by its contents."""
    if not len(treebank):
        raise InputError("the treebank holds no sentence")
    text = conllu.write(treebank)
    with writing(path := store.folder / "texts" / f"{hashlib.sha256(text).hexdigest()[:24]}.conllu") as file:
        file.write(text)
    return path
