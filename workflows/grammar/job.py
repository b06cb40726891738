"""The job that runs any grammar-induction network: it learns, parses, scores and reports."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from lateen.workflows.grammar.corpora import Corpora, read_corpora
from lateen.workflows.grammar.plan import plan_network
from lateen.workflows.grammar.priors import PRIOR_HELP
from lateen.workflows.grammar.text import Text
from lateen.workflows.on_dask import DASK_HELP, cluster_named
from lateen.workflows.reading_job import TEST_HELP, ReadingJob, corpus_option
from lateen.workflows.stages import Plan, Stage
from lateen.workflows.stages.options import choice_option, text_option


class NetworkJob(ReadingJob):
    """Subclasses give `network`."""

    corpus = corpus_option()
    test = text_option("", TEST_HELP)
    prior = text_option("auto", PRIOR_HELP)
    decoding = choice_option(
        "mbr", ("mbr", "viterbi"), "The tree with the most expected correct arcs, or the likeliest."
    )
    constraints = text_option(
        "", "CoNLL-U sentences of the corpus or test text, with the heads you know and _ for others."
    )
    lexicon = text_option("", "Common words with their tags, a pair a line, to name induced classes for the prior.")
    brackets = text_option("", "Penn-style trees of the test text, for unlabelled bracket scores.")
    dask = text_option("", DASK_HELP, significant=False)

    writes: ClassVar[tuple[str, ...]] = ("grammar.npz", "parsed.conllu")
    is_soft: ClassVar[bool] = False
    """Whether the network runs soft EM alone, and so needs fewer kernels."""

    def network(self, text: Text) -> Stage | Sequence[Stage]:
        """The stage whose counts are the grammar, or several to parse by consensus."""
        raise NotImplementedError

    def corpora(self) -> Corpora:
        return read_corpora(
            self.reader, self.corpus, self.test, self.prior, self.lexicon, self.constraints, self.brackets
        )

    def plan(self) -> Plan:
        plan = plan_network(type(self).__name__, self.network, self.corpora(), self.seed, self.decoding, self.is_soft)
        return replace(plan, dask=cluster_named(self.dask))
