"""`--dask`, with a real scheduler and real workers, each a process of its own."""

import json
import socket
from dataclasses import replace

import numpy as np
import pytest
from distributed import Client

import support
from lateen.data.errors import InputError
from lateen.data.grammar import DBM3, Counts, Grammar, View
from lateen.data.reading import Reading
from lateen.data.versions import versions
from lateen.kernels import grammar
from lateen.kernels.monitor import Monitor
from lateen.kernels.parallel import dask_shards
from lateen.workflows.stages.command.on_dask import on_dask

GIFJ = {"task": "GIFJ", "module": "lateen.workflows"}
OPTIONS = ("--corpus", "corpus.conllu", "--levels", 2)
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class Cluster:
    def __init__(self, desk):
        self.desk = desk
        self.log = (desk / "dask.log").open("w")
        self.scheduler = desk.start(
            "dask", "scheduler", *LOOPBACK, "--port", 0, "--scheduler-file", "dask.json", stdout=self.log
        )
        self.workers = {name: self.start_worker(name) for name in ("first", "second")}
        self.client = Client(scheduler_file=str(desk / "dask.json"), set_as_default=False)
        self.client.wait_for_workers(2)
        self.address = json.loads((desk / "dask.json").read_text())["address"]

    def start_worker(self, name):
        options = "--no-nanny", "--nthreads", 1, "--name", name, "--local-directory", name
        return self.desk.start("dask", "worker", "--scheduler-file", "dask.json", *LOOPBACK, *options, stdout=self.log)

    def tasks_run(self):
        """By each living worker."""
        return sorted(self.client.run(lambda dask_worker: dask_worker.state.executed_count).values())


@pytest.fixture
def cluster(desk):
    (desk / "corpus.conllu").write_text(support.SAMPLE.read_text("utf-8") * 8, "utf-8")
    assert len(support.corpus_of(desk / "corpus.conllu").shards) == 2
    started = Cluster(desk)
    yield started
    started.client.close()
    started.log.close()


def test_results_equal_those_of_a_local_run_though_a_worker_is_killed(desk, cluster):
    desk.run(*OPTIONS, "--store", "local", "--out", "here", **GIFJ)
    words = "--module", "lateen.workflows", "GIFJ", *OPTIONS, "--out", "there", "--local-scheduler"
    run = desk.start("luigi", *words, "--dask", cluster.address)
    desk.wait_for(lambda: cluster.tasks_run()[0] > 30 or run.poll() is not None)
    cluster.workers["first"].kill()
    assert "A Dask worker was lost" in desk.finish(run)
    for name in "parsed.conllu", "grammar.npz":
        assert (desk / "there" / name).read_bytes() == (desk / "here" / name).read_bytes()
    assert "Nothing to run" in desk.run(*OPTIONS, "--out", "there", **GIFJ).stdout

    before = cluster.tasks_run()
    desk.run(
        "--corpus", "corpus.conllu", "--dask", cluster.address, "--workers", 2, task="Induce", module=GIFJ["module"]
    )
    assert cluster.tasks_run() > before
    desk.wait_for(lambda: not any(cluster.client.has_what().values()))


def test_the_corpus_is_sent_once_for_all_its_views(desk, cluster, monkeypatch):
    corpus, sent = support.corpus_of(desk / "corpus.conllu"), []

    def learn():
        counts = Counts.empty(corpus.categories)
        for kind, length in ("simple", 5), ("split", 8), ("short", 3):
            view = View(corpus.view(kind, length))
            view = View(view.corpus.subset(np.arange(1, len(view.corpus), 2)))
            view = replace(view, weights=np.linspace(0, 1, len(view.corpus)))
            counts = grammar.fit_model(grammar.decode(counts, view, 1), view, DBM3, ["soft", "hard"], 3, seed=2)
            counts = grammar.LexicalisedParsing(view).optimize(counts, 3, Monitor())
        return counts.child, counts.trees, *grammar.parse(Grammar([counts], Reading()), corpus)

    scatter = Client.scatter
    monkeypatch.setattr(Client, "scatter", lambda *call, **options: sent.append(options) or scatter(*call, **options))
    with on_dask(cluster.address):
        remote = learn()
    assert len(sent) == len({options["workers"][0] for options in sent}) == 2
    assert all(map(np.array_equal, remote, learn()))
    assert len(sent) == 2 and not dask_shards._CLUSTERS


def test_other_code_on_a_worker_and_a_lost_scheduler_are_named(desk, cluster, monkeypatch):
    corpus = support.corpus_of(desk / "corpus.conllu")
    with monkeypatch.context() as patch, pytest.raises(InputError, match="needs the same as here: Lateen 9"):
        patch.setitem(versions(), "Lateen", "9")
        on_dask(cluster.address).__enter__()
    with on_dask(cluster.address), pytest.raises(InputError, match="the Dask scheduler has gone"):
        chart = grammar.CategoryChart(View(corpus.view("split", 3)))
        cluster.client.close()
        cluster.scheduler.kill()
        chart.soft_step(Counts.empty(corpus.categories))


def test_an_address_without_a_scheduler_is_refused(desk):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        done = desk.run("--dask", address, check=False, task="Compare", module="lateen.workflows")
    support.assert_refused(done, address, "no Dask scheduler")
    assert not (desk / "runs").exists()
