"""`Compare`: corpora × networks × seeds, beside the baselines and random restarts."""

import copy
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from luigi.task_register import Register, TaskClassException

from lateen.data.corpus_table import COLUMNS, read_corpus_table
from lateen.data.errors import InputError
from lateen.data.grammar import DBM3
from lateen.workflows.grammar.job import NetworkJob
from lateen.workflows.grammar.networks import SHORT
from lateen.workflows.grammar.operators import soft_em
from lateen.workflows.grammar.tasks import start_on
from lateen.workflows.settings import say
from lateen.workflows.stages import Job, Results, Stage, Store, scope
from lateen.workflows.stages.options import choice_option, number_option, text_option

_MOST_RESTARTS = 200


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

    writes = ("results.csv",)

    @cached_property
    def readers(self) -> dict[str, NetworkJob]:
        """For each corpus, a job that reads it once for all the networks."""
        table = read_corpus_table(self.input_file(self.corpora)) if self.corpora else {"sample": {}}
        # Luigi hands out one instance for equal options, and that one may have read older files.
        readers = {name: copy.copy(NetworkJob(store=self.store, **options)) for name, options in table.items()}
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
        goals = [goal for entry in self.entries for goal in entry.goals]
        for reader in self.readers.values():
            self._inputs.update(reader._inputs)
        return goals

    def waves(self) -> Sequence[Sequence[Stage]]:
        return [entry.goals for entry in self.entries]

    def warm_up(self) -> None:
        for reader in self.readers.values():
            reader.warm_up()

    def results(self, store: Store) -> Results:
        from lateen.workflows.grammar.compare_report import compare_results

        return compare_results(list(self._runs(store)))

    def _runs(self, store: Store) -> Iterator[dict[str, Any]]:
        for corpus, reader in self.readers.items():
            assert reader.gold
            about = {"corpus": corpus, "prior": reader.prior_name, "supervision": reader.supervision}
            for baseline, accuracy in reader.gold.baselines().items():
                yield about | {"system": baseline.replace("_", " "), "accuracy": accuracy}
            for entry in (entry for entry in self.entries if entry.corpus == corpus):
                seconds = store.cpu_seconds(entry.goals[:1])
                runs = {entry.network: (entry.goals, seconds)}
                if self.restarts == "yes":
                    say(f"{corpus} / {entry.network} / seed {entry.seed} / restarts for {seconds:.0f} CPU seconds")
                    runs[f"restarts in the time of {entry.network}"] = _restarts(reader, entry.seed, seconds, store)
                for system, (goals, spent) in runs.items():
                    heads = reader.parsed(store.compute(goals[1])).heads
                    accuracy = reader.gold.scores(heads)["directed"]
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
    return copy.copy(task(**reader.param_kwargs, **options))


def _restarts(reader: NetworkJob, seed: int, seconds: float, store: Store) -> tuple[Sequence[Stage], float]:
    """The likeliest of as many runs of EM from random trees as it takes to spend the time, and the time spent.

    How many there are depends on the clock, so they are run here and are no part of the planned graph.
    """
    text, runs, spent = reader.text(seed), [], 0.0
    for number in range(_MOST_RESTARTS):
        view = text.variant(number).raw(SHORT)
        runs.append(run := soft_em(start_on(view, text, "random"), view, DBM3, tolerance=1e-4))
        store.compute(run)
        spent += store.cpu_seconds([run]) - (store.cpu_seconds([text.corpus]) if number else 0)
        if spent >= seconds:
            break
    return reader.goals_from(min(runs, key=lambda run: store.notes(run)["cross_entropy"]), text), spent
