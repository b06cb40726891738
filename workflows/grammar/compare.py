"""`Compare`: corpora × networks × seeds, beside the baselines and random restarts."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby, product
from typing import Any, NamedTuple

from luigi.parameter import ParameterException
from luigi.task_register import Register, TaskClassException

from lateen.data.corpus_table import COLUMNS, read_corpus_table
from lateen.data.errors import InputError
from lateen.workflows.grammar.job import NetworkJob
from lateen.workflows.grammar.plan import NetworkPlan, load_kernels, plan_network
from lateen.workflows.grammar.restarts import Restarts
from lateen.workflows.on_dask import DASK_HELP, cluster_named
from lateen.workflows.stages import Job, Plan, Results, Stage, Store, input_file, scope
from lateen.workflows.stages.options import choice_option, number_option, text_option


class Entry(NamedTuple):
    corpus: str
    network: str
    seed: int
    plan: NetworkPlan


class Compare(Job):
    """Directed accuracy of several networks on several corpora, over seeds."""

    corpora = text_option("", f"A CSV file with some of the columns {', '.join(COLUMNS)}. Default: the bundled sample.")
    networks = text_option("Induce,FJ", "Tasks, with any options: 'Induce,EM model=dmv'. Default: Induce,FJ.")
    seeds = number_option(3, "How many seeds, from --seed.", 1, 100)
    restarts = choice_option("yes", ("yes", "no"), "Also give each run's CPU time to EM from random trees.")
    dask = text_option("", DASK_HELP, significant=False)

    writes = ("results.csv",)

    def plan(self) -> Plan:
        table = read_corpus_table(input_file(self.corpora)) if self.corpora else {"sample": {}}
        specs = list(dict.fromkeys(" ".join(part.split()) for part in self.networks.split(",")))
        seeds, entries = range(self.seed, self.seed + self.seeds), []
        for name, options in table.items():
            corpora = NetworkJob.from_str_params(options | {"store": self.store}).corpora()
            if not corpora.gold:
                raise corpora.test_text.error(0, "no gold trees to compare the networks on")
            for spec, seed in product(specs, seeds):
                job = _job_named(spec, options | {"store": self.store, "seed": str(seed)})
                with scope(name), scope(spec), scope(f"seed {seed}"):
                    entries.append(Entry(name, spec, seed, plan_network(spec, job.network, corpora, seed)))
        with_restarts = self.restarts == "yes"
        return Plan(
            [goal for entry in entries for goal in entry.plan.goals],
            partial(_results, entries, with_restarts),
            partial(load_kernels, [entry.plan.corpora for entry in entries]),
            partial(_restarts_needed, entries if with_restarts else []),
            cluster_named(self.dask),
        )


def _job_named(spec: str, shared: dict[str, str]) -> NetworkJob:
    """From a task's name with options of its own, as in `EM model=dmv`."""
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
    try:
        return task.from_str_params(shared | options)
    except (ValueError, ParameterException) as error:
        raise InputError(f"--networks: {spec}: {error}") from None


def _contests(entries: Sequence[Entry], store: Store) -> list[tuple[Entry, float, Restarts]]:
    """Each entry with its CPU seconds and its restarts, which all networks share for a corpus and seed."""
    restarts = {
        (each.corpus, each.seed): Restarts(each.plan.corpora, each.corpus, each.seed, store) for each in entries
    }
    return [(each, store.cpu_seconds(each.plan.goals[:1]), restarts[each.corpus, each.seed]) for each in entries]


def _restarts_needed(entries: Sequence[Entry], store: Store) -> Iterator[Sequence[Stage]]:
    """How many restarts it takes to match a run's time is known only as they finish."""
    contests = _contests(entries, store)
    while runs := [run for _, seconds, restarts in contests for run in restarts.still_needed(seconds)]:
        yield runs
    if contests:  # With the runs that an earlier job left in the store, so that this one keeps them too.
        used = [run for _, seconds, restarts in contests for run in restarts.within(seconds)]
        yield [*used, *(goal for _, seconds, restarts in contests for goal in restarts.best_within(seconds)[0])]


def _results(entries: Sequence[Entry], with_restarts: bool, store: Store) -> Results:
    from lateen.workflows.grammar.compare_report import compare_results

    rows: list[dict[str, Any]] = []
    for name, contests in groupby(_contests(entries, store), lambda contest: contest[0].corpus):
        corpora = next(entry.plan.corpora for entry in entries if entry.corpus == name)
        assert corpora.gold
        about = {"corpus": name, "prior": corpora.prior_name, "supervision": corpora.supervision}
        for baseline, accuracy in corpora.gold.baselines().items():
            rows.append(about | {"system": baseline.replace("_", " "), "accuracy": accuracy})
        for entry, seconds, restarts in contests:
            runs = {entry.network: (entry.plan.goals, seconds)}
            if with_restarts:
                runs[f"restarts in the time of {entry.network}"] = restarts.best_within(seconds)
            for system, (goals, spent) in runs.items():
                accuracy = corpora.gold.scores(corpora.parsed(store.value(goals[1])).heads)["directed"]
                rows.append(about | {"system": system, "seed": entry.seed, "accuracy": accuracy, "cpu_seconds": spent})
    return compare_results(rows)
