"""The job that runs any grammar-induction network: it learns, parses, scores and reports."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from lateen.data.categories import MAX_CATEGORIES
from lateen.data.reading import TAG_CHOICES
from lateen.workflows.grammar.corpora import Corpora, read_corpora
from lateen.workflows.grammar.plan import Network, NetworkPlan, plan_network
from lateen.workflows.grammar.priors import PRIOR_HELP
from lateen.workflows.grammar.text import CLASSES, Text
from lateen.workflows.number_lists import numbers_in
from lateen.workflows.reading_job import TEST_HELP, ReadingJob, corpus_option
from lateen.workflows.stages import Plan, Stage
from lateen.workflows.stages.command.on_dask import DASK_HELP, cluster_named
from lateen.workflows.stages.options import choice_option, number_option, refuse_unused, text_option


class NetworkJob(ReadingJob):
    """Subclasses give `network`."""

    corpus = corpus_option()
    test = text_option("", TEST_HELP)
    tags = choice_option(
        "auto",
        (*TAG_CHOICES, "predicted"),
        "The tags to learn from; auto is UPOS, else XPOS, else predicted (under --prior none, induced).",
    )
    prior = text_option("auto", PRIOR_HELP)
    decoding = choice_option(
        "mbr", ("mbr", "viterbi"), "The tree with the most expected correct arcs, or the likeliest."
    )
    constraints = text_option(
        "", "CoNLL-U sentences of the corpus or test text, with the heads you know and _ for others."
    )
    lexicon = text_option("", "For a text without tags, a word list or a dictionary: a word and its tags in each row.")
    brackets = text_option("", "Penn-style trees of the test text, for unlabelled bracket scores.")
    classes = number_option(CLASSES, "How many word classes to induce, under --tags induced.", 2, MAX_CATEGORIES)
    lengths = text_option("10,15", "Also score the sentences of up to so many words. Default: 10,15.")
    dask = text_option("", DASK_HELP, significant=False)

    writes: ClassVar[tuple[str, ...]] = ("grammar.npz", "parsed.conllu")
    is_soft: ClassVar[bool] = False
    """Whether the network runs soft EM alone, and so needs fewer kernels."""

    def network(self, text: Text) -> Stage | Sequence[Stage]:
        """The stage whose counts are the grammar, or several to parse by consensus."""
        raise NotImplementedError

    def rivals(self) -> dict[str, Network]:
        """Networks to run beside this one, by name, without which its scores would mislead."""
        return {}

    def corpora(self) -> Corpora:
        corpora = read_corpora(
            self.reader, self.corpus, self.test, self.prior, self.lexicon, self.constraints, self.brackets
        )
        if not self._declares("lengths"):
            return corpora
        return replace(corpora, lengths=numbers_in("--lengths", self.lengths))

    def text_over(self, corpora: Corpora, seed: int) -> Text:
        """What `network` is given."""
        if not self._declares("classes"):
            return Text.over(corpora, seed)
        if corpora.reading.tags != "induced" or corpora.predicts_tags:
            refuse_unused(self, ["classes"], "with given or predicted tags; add --tags induced")
        return Text.over(corpora, seed, self.classes)

    def plan_over(self, corpora: Corpora, rivals: dict[str, Network] | None = None) -> NetworkPlan:
        name = type(self).__name__
        return plan_network(name, self.network, corpora, self.seed, self.decoding, self.is_soft, self.text_over, rivals)

    def plan(self) -> Plan:
        return replace(self.plan_over(self.corpora(), self.rivals()), dask=cluster_named(self.dask))
