"""Running a task or a network in this process, and what a notebook can then ask of it."""

from __future__ import annotations

import hashlib
import re
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd
from tqdm import tqdm

from lateen.data.draft.models import Drafter
from lateen.data.errors import InputError, excerpt
from lateen.data.files import writing
from lateen.data.formats import conllu
from lateen.data.grammar import Grammar
from lateen.data.parser import Pipeline
from lateen.data.treebank import Treebank
from lateen.workflows.grammar.job import NetworkJob
from lateen.workflows.grammar.plan import Network, NetworkPlan, plan_network
from lateen.workflows.grammar.report import measured_nodes
from lateen.workflows.parsed_text import ParsedText
from lateen.workflows.reports.builder import Report
from lateen.workflows.reports.nodes import Node, nodes_of
from lateen.workflows.stages import Job, Plan, Results, Store
from lateen.workflows.stages.command.on_dask import cluster_named, on_dask
from lateen.workflows.stages.jobs.submission import Submission
from lateen.workflows.stages.network.operator import CHECKED
from lateen.workflows.stages.store.folder import PYTHON
from lateen.workflows.stages.store.out_folder import OutFolder


def run(network: type[Job] | Network, **options: Any) -> Run:
    """Run a task, such as `GIFJ` or `Draft`, or a function from a Text to stages.

    The options are the task's, with `_` for `-`. Wherever one names a corpus, a Treebank will do.
    """
    if not callable(network) or (isinstance(network, type) and not issubclass(network, Job)):
        raise TypeError(f"expected a task such as Induce, or a function from a Text to stages; got {network!r}")
    store = Store(options.get("store"))
    options = {name: _saved(value, store) if isinstance(value, Treebank) else value for name, value in options.items()}
    if isinstance(network, type):
        submission = (job := network(**options)).submission()
    else:
        name = getattr(network, "__name__", "network")
        job = NetworkJob(**options)
        submission = job.submission(partial(_plan_function, name, network))
        given = "".join(f", {option}={getattr(job, option)!r}" for option in options)
        submission = replace(submission, run=replace(submission.run, command=f"api.run({name}{given})"))
    CHECKED.clear()  # A cell may have been edited since.
    with on_dask((plan := submission.plan).dask), store.leasing(PYTHON):
        for goals in chain([plan.goals], plan.further_goals(store)):
            for key in tqdm(store.register(goals), unit="stage", delay=2, leave=False):
                store.execute(key)
        finished = Run(submission, submission.results())
    if options.get("out"):
        finished.save(job.out)
    return finished


@dataclass(repr=False)
class Run:
    """A finished task or network."""

    _submission: Submission
    _results: Results

    def __repr__(self) -> str:
        return self._results.summary

    @property
    def grammar(self) -> Grammar:
        return self._file("grammar.npz")

    @property
    def parser(self) -> Pipeline | Drafter:
        """What `Draft` or `TrainParser` has learned."""
        return self._file("parser.npz")

    @property
    def files(self) -> dict[str, Any]:
        """By name, what `save` writes besides the scores and the report: text, bytes or a model."""
        return self._results.files

    @property
    def scores(self) -> dict[str, Any]:
        """What `scores.json` holds."""
        return self._results.scores

    @property
    def report(self) -> Report:
        return self._results.report

    @property
    def parsed(self) -> ParsedText:
        """The test text."""
        if self._results.parsed is None:
            raise AttributeError(f"{self._submission.run.task} parses no test text; see this run's `files`")
        return self._results.parsed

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
        return self._submission.run.store.value(keys[0])

    def save(self, folder: str | PathLike[str]) -> None:
        """Write the files of `--out`."""
        self._submission.publish(self._results, OutFolder(Path(folder).expanduser().absolute()))

    def _file(self, name: str) -> Any:
        if name not in self.files:
            raise AttributeError(f"{self._submission.run.task} makes no {name}; see this run's `files`")
        return self.files[name]

    @cached_property
    def _nodes(self) -> list[Node]:
        plan, store = self._submission.plan, self._submission.run.store
        if isinstance(plan, NetworkPlan):
            return measured_nodes(plan.corpora, store, plan.goals[::2], self.grammar)[0]
        return nodes_of(store, plan.goals)


def _plan_function(name: str, network: Network, job: NetworkJob) -> Plan:
    plan = plan_network(name, network, job.corpora(), job.seed, job.decoding, text_over=job.text_over)
    return replace(plan, dask=cluster_named(job.dask))


def _saved(treebank: Treebank, store: Store) -> Path:
    """Jobs read files, so a treebank in memory becomes one, named by its origin and its contents."""
    if not len(treebank):
        raise InputError("the treebank holds no sentence")
    text = conllu.write(treebank)
    name = f"{Path(treebank.files[0]).name.partition('.')[0]}-{hashlib.sha256(text).hexdigest()[:24]}.conllu"
    with writing(path := store.folder / "texts" / re.sub(r"[^\w.-]", "_", name)) as file:
        file.write(text)
    return path
