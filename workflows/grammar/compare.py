"""`Compare`: corpora × networks × seeds, beside the baselines and random restarts."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from functools import cache, cached_property
from itertools import groupby
from typing import Any, NamedTuple

from luigi.task_register import Register, TaskClassException

from lateen.data.corpus_table import COLUMNS, read_corpus_table
from lateen.data.errors import InputError
from lateen.workflows.grammar.job import NetworkJob
from lateen.workflows.grammar.on_dask import dask_option, on_dask
from lateen.workflows.grammar.restarts import Restarts
from lateen.workflows.stages import Job, Results, Stage, Store, scope
from lateen.workflows.stages.options import choice_option, number_option, text_option


class Entry(NamedTuple):
    corpus: str
    network: str
    seed: int
    goals: Sequence[Stage]


class Compare(Job):
    """Directed accuracy of several networks on several corpora, over seeds."""

    corpora = text_option("", f"A CSV file with some of the columns {', '.join(COLUMNS)}. Default: the bundled sample.")
    networks = text_option("Induce,FJ", "Tasks, with any options: 'Induce,EM model=dmv'. Default: Induce,FJ.")
    seeds = number_option(3, "How many seeds, from --seed.", 1, 100)
    restarts = choice_option("yes", ("yes", "no"), "Also give each run's CPU time to EM from random trees.")
    dask = dask_option()

    writes = ("results.csv",)

    @cached_property
    def readers(self) -> dict[str, NetworkJob]:
        """For each corpus, a job that reads it once for all the networks."""
        table = read_corpus_table(self.input_file(self.corpora)) if self.corpora else {"sample": {}}
        readers = {name: self.consult(NetworkJob, store=self.store, **options) for name, options in table.items()}
        for reader in readers.values():
            if not reader.gold:
                raise reader.test_text.error(0, "no gold trees to compare the networks on")
        return readers

    @cached_property
    def entries(self) -> list[Entry]:
        entries = []
        for corpus, reader in self.readers.items():
            for name in dict.fromkeys(" ".join(part.split()) for part in self.networks.split(",")):
                network = _network(name, reader)
                for seed in range(self.seed, self.seed + self.seeds):
                    with scope(corpus), scope(name), scope(f"seed {seed}"):
                        text = reader.text(seed)
                        entries.append(Entry(corpus, name, seed, reader.goals_from(network.network(text), text)))
        return entries

    def goals(self) -> Sequence[Stage]:
        return [goal for entry in self.entries for goal in entry.goals]

    def further_goals(self, store: Store) -> Iterator[Sequence[Stage]]:
        """How many restarts it takes to match a run's time is known only as they finish."""
        contests = self._contests(store) if self.restarts == "yes" else []
        while runs := [run for _, seconds, restarts in contests for run in restarts.still_needed(seconds)]:
            yield runs
        if contests:  # With the runs that an earlier job left in the store, so that this one keeps them too.
            used = [run for _, seconds, restarts in contests for run in restarts.within(seconds)]
            yield [*used, *(goal for _, seconds, restarts in contests for goal in restarts.best_within(seconds)[0])]

    def while_running(self) -> AbstractContextManager[None]:
        return on_dask(self.dask)

    def warm_up(self) -> None:
        for reader in self.readers.values():
            reader.warm_up()

    def results(self, store: Store) -> Results:
        from lateen.workflows.grammar.compare_report import compare_results

        return compare_results(list(self._runs(store)))

    def _contests(self, store: Store) -> list[tuple[Entry, float, Restarts]]:
        """Each entry with its CPU seconds and its restarts, which all networks share for a corpus and seed."""
        restarts = cache(lambda corpus, seed: Restarts(self.readers[corpus], corpus, seed, store))
        return [
            (entry, store.cpu_seconds(entry.goals[:1]), restarts(entry.corpus, entry.seed)) for entry in self.entries
        ]

    def _runs(self, store: Store) -> Iterator[dict[str, Any]]:
        for corpus, contests in groupby(self._contests(store), lambda contest: contest[0].corpus):
            reader = self.readers[corpus]
            assert reader.gold
            about = {"corpus": corpus, "prior": reader.prior_name, "supervision": reader.supervision}
            for baseline, accuracy in reader.gold.baselines().items():
                yield about | {"system": baseline.replace("_", " "), "accuracy": accuracy}
            for entry, seconds, restarts in contests:
                runs = {entry.network: (entry.goals, seconds)}
                if self.restarts == "yes":
                    runs[f"restarts in the time of {entry.network}"] = restarts.best_within(seconds)
                for system, (goals, spent) in runs.items():
                    accuracy = reader.gold.scores(reader.parsed(store.value(goals[1])).heads)["directed"]
                    yield about | {"system": system, "seed": entry.seed, "accuracy": accuracy, "cpu_seconds": spent}


def _network(spec: str, reader: NetworkJob) -> NetworkJob:
    name, *settings = spec.split() or [""]
    try:
        task = Register.get_task_cls(name)
    except TaskClassException:
        task = Job
    if not issubclass(task, NetworkJob) or task.network is NetworkJob.network:
        raise InputError(f"--networks: {name!r} is not a task that learns a grammar, such as Induce or GIFJ")
    options = {key.replace("-", "_"): value for key, _, value in (setting.partition("=") for setting in settings)}
    own = dict(task.get_params()).keys() - dict(NetworkJob.get_params()).keys()
    if unknown := options.keys() - own:
        raise InputError(
            f"--networks: {name} has no option {min(unknown)} of its own; it has {', '.join(sorted(own)) or 'none'}"
        )
    return reader.consult(task, **reader.param_kwargs, **options)
