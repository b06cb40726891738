"""Cluster sentences with a mixture of multinomials: a fork/join network against as many random restarts."""

import numpy as np
from scipy import sparse, special

from lateen.data.files import SAMPLE
from lateen.data.formats import read_treebank
from lateen.data.reading import Reading
from lateen.kernels.em import Step, run_em
from lateen.workflows.reports.builder import Report
from lateen.workflows.reports.network import describe_network
from lateen.workflows.reports.nodes import nodes_of
from lateen.workflows.stages import Job, Results, best, inline, optimize, recombine, scope, seeded, source, transform
from lateen.workflows.stages.options import number_option, text_option


@inline
class Mixture:
    """The Problem. A solution is counts [word, cluster], whose last row counts sentences."""

    def __init__(self, corpus, clusters):
        shape = len(corpus), len(corpus.vocabulary)
        words = sparse.csr_array((np.ones(len(corpus.words)), corpus.words, corpus.offsets), shape, copy=True)
        self.text, self.clusters = sparse.hstack([words, np.ones((len(corpus), 1))], "csr"), clusters

    def em_step(self, counts):
        words, sizes = counts[:-1] + 0.1, counts[-1] + 1
        joint = self.text @ np.log(np.vstack([words / words.sum(0), sizes / sizes.sum()]))
        totals = special.logsumexp(joint, axis=1, keepdims=True)
        return Step(-totals.sum() / np.log(2) / (self.text.sum() - len(totals)), self.text.T @ np.exp(joint - totals))

    def optimize(self, start, seed, monitor):
        return run_em(start, lambda counts: {"cross_entropy": self.em_step(counts)}, monitor, tolerance=1e-4)[0]

    def score(self, counts):
        return self.em_step(counts).cost

    def add(self, solutions):
        return np.mean(solutions, axis=0)


@transform
def random_counts(problem, *, seed):
    return problem.text.T @ np.random.default_rng(seed).dirichlet(np.ones(problem.clusters), problem.text.shape[0])


@transform
def forget(counts, share, *, seed):
    """Spread a random share of the words evenly over the clusters. The others keep the clusters' numbering."""
    chosen = np.random.default_rng(seed).random((len(counts), 1)) < share
    return np.where(chosen, counts.sum(1, keepdims=True) * counts.sum(0) / counts.sum(), counts)


class Cluster(Job):
    corpus = text_option(str(SAMPLE), "The sentences to cluster. Default: the bundled sample.")
    clusters = number_option(10, "How many clusters.", 1, 1000)
    levels = number_option(5, "How often to fork and join.", 1, 100)
    writes = ("clusters.npz",)

    def goals(self):
        corpus = source(Reading("induced").corpus(read_treebank(self.input_files(self.corpus))))
        problem = Mixture(corpus, self.clusters)
        restarts = [optimize(problem, random_counts(seeded(problem, draw))) for draw in range(1 + 5 * self.levels)]
        counts = restarts[0]
        for level in range(1, self.levels + 1):
            with scope(f"level {level}"):  # At most five runs of EM: three starts, and two rounds on their sum.
                counts = recombine(problem, [counts, forget(counts, 0.3), forget(counts, 0.6)], rounds=2)
        return [counts, best(problem, restarts).named("best restart")]

    def results(self, store):
        scores = {}
        for name, goal in zip(["fork/join", "restarts"], self.planned, strict=True):
            seconds = sum(node.notes["cpu_seconds"] for node in nodes_of(store, [goal]))
            scores[name] = {"bits": store.notes(goal)["score"], "seconds": seconds}
        summary = "\n".join("{}: {bits:.3f} bits per word, {seconds:.1f} CPU s".format(n, **scores[n]) for n in scores)
        report = Report("Clustering")
        report.code(summary)
        describe_network(report, nodes_of(store, self.planned))
        return Results(summary, scores, report, {"clusters.npz": store.value(self.planned[0])})
