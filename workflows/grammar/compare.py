"""`Compare`: corpora × networks × seeds, beside the baselines and random restarts."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from typing import Any, NamedTuple

from lateen.data.errors import InputError
from lateen.data.text_files.corpus_table import COLUMNS, in_terms_of_the_table, read_corpus_table
from lateen.workflows.grammar.compare_rows import SCORES, ParsedRun, differences, lengths_for, scored_runs
from lateen.workflows.grammar.corpora import Corpora
from lateen.workflows.grammar.grids import systems_in
from lateen.workflows.grammar.job import NetworkJob
from lateen.workflows.grammar.plan import NetworkPlan, load_kernels
from lateen.workflows.grammar.restarts import Restarts
from lateen.workflows.stages import Job, Plan, Results, Stage, Store, input_file, scope
from lateen.workflows.stages.command.on_dask import DASK_HELP, cluster_named
from lateen.workflows.stages.options import choice_option, number_option, text_option


class Entry(NamedTuple):
    corpus: str
    network: str
    seed: int
    plan: NetworkPlan


class Compare(Job):
    """Accuracy of several networks on several corpora, over seeds."""

    corpora = text_option("", f"A CSV file with some of the columns {', '.join(COLUMNS)}. Default: the bundled sample.")
    networks = text_option(
        "Induce,FJ", "Tasks, with any options or grids of them: 'Induce,EM model=dmv|dbm3'. Default: Induce,FJ."
    )
    score = text_option("directed", f"What the tables show and test: {', '.join(SCORES)}. Default: directed.")
    seeds = number_option(3, "How many seeds, from --seed.", 1, 100)
    restarts = choice_option("yes", ("yes", "no"), "Also give each run's CPU time to EM from random trees.")
    dask = text_option("", DASK_HELP, significant=False)

    writes = ("results.csv", "results.tex")

    def _as_requested(self) -> list[Any]:
        """The table may name variables of the environment, and Luigi's configuration may set a system's options."""
        options = [system.job({}).to_str_params() for system in systems_in(self.networks)]
        return [*super()._as_requested(), self._table(), options]

    def plan(self) -> Plan:
        table = self._table()
        systems, seeds, entries = systems_in(self.networks), range(self.seed, self.seed + self.seeds), []
        lengths_for(self.score)
        for name, options in table.items():
            read: dict[str, Corpora] = {}
            for system, seed in product(systems, seeds):
                job = system.job(options | {"store": self.store, "seed": str(seed)})
                with scope(name), scope(system.name), scope(f"seed {seed}"):
                    entries.append(Entry(name, system.name, seed, job.plan_over(_corpora_of(job, read))))
        with_restarts = self.restarts == "yes"
        goals = [goal for entry in entries for goal in entry.plan.goals]
        return Plan(
            goals,
            partial(_results, entries, with_restarts, self.score),
            partial(load_kernels, [entry.plan.corpora for entry in entries], goals=goals),
            partial(_restarts_needed, entries if with_restarts else []),
            cluster_named(self.dask),
        )

    def _table(self) -> dict[str, dict[str, str]]:
        return read_corpus_table(input_file(self.corpora)) if self.corpora else {"sample": {}}


def _corpora_of(job: NetworkJob, read: dict[str, Corpora]) -> Corpora:
    """Systems that read a corpus alike read it once."""
    key = repr([job.reader, job.prior, job.lexicon, job.constraints, job.brackets, job.lengths])
    try:
        corpora = read[key] = read.get(key) or job.corpora()
    except InputError as error:
        raise in_terms_of_the_table(error) from None
    if not corpora.gold:
        raise corpora.test_text.error(0, "no gold trees to compare the networks on")
    return corpora


def _contests(entries: Sequence[Entry], store: Store) -> list[tuple[Entry, float, Restarts]]:
    """Each entry with its CPU seconds and its restarts, which networks share if they read a corpus alike."""
    restarts: dict[tuple[int, int], Restarts] = {}
    for corpus, _, seed, plan in entries:
        restarts[id(plan.corpora), seed] = Restarts(plan.corpora, corpus, seed, store)
    return [
        (each, store.cpu_seconds(each.plan.goals[:1]), restarts[id(each.plan.corpora), each.seed]) for each in entries
    ]


def _restarts_needed(entries: Sequence[Entry], store: Store) -> Iterator[Sequence[Stage]]:
    """How many restarts it takes to match a run's time is known only as they finish."""
    contests = _contests(entries, store)
    while runs := [run for _, seconds, restarts in contests for run in restarts.still_needed(seconds)]:
        yield runs
    if contests:  # With the runs that an earlier job left in the store, so that this one keeps them too.
        used = [run for _, seconds, restarts in contests for run in restarts.within(seconds)]
        yield [*used, *(goal for _, seconds, restarts in contests for goal in restarts.best_within(seconds)[0])]


def _results(entries: Sequence[Entry], with_restarts: bool, score: str, store: Store) -> Results:
    from lateen.workflows.grammar.compare_report import compare_results

    runs = []
    for (corpus, network, seed, plan), seconds, restarts in _contests(entries, store):
        systems = {network: (plan.goals, seconds)}
        if with_restarts:
            systems[f"restarts in the time of {network}"] = restarts.best_within(seconds)
        for system, (goals, spent) in systems.items():
            runs.append(
                ParsedRun(corpus, system, seed, plan.corpora, plan.corpora.parsed(store.value(goals[1])), spent)
            )
    return compare_results(*scored_runs(runs, score), differences(runs, score), score)
