"""The jobs that can give a parser an induced grammar's beliefs as features."""

from typing import NamedTuple

from lateen.data import records
from lateen.data.grammar import Grammar, Prior
from lateen.data.reading import Reading
from lateen.data.tags.mismatch import check_tags
from lateen.kernels import grammar as grammar_kernels
from lateen.kernels import parser as parser_kernels
from lateen.workflows.grammar.induce import induce
from lateen.workflows.grammar.operators import consensus
from lateen.workflows.grammar.priors import PRIOR_HELP, prior_for
from lateen.workflows.grammar.text import Text
from lateen.workflows.parser.job import ParserJob
from lateen.workflows.parser.treebanks import Treebanks
from lateen.workflows.stages import Stage, input_file, scope, source
from lateen.workflows.stages.options import number_option, refuse_unused, text_option


class Bridge(NamedTuple):
    """The grammar that `--grammar` names, if any."""

    option: str
    grammar: Stage | None
    reading: Reading
    prior: Prior | None

    @property
    def scores(self) -> dict[str, str]:
        """What `scores.json` says of it."""
        return {"grammar": self.option, "prior": self.prior.name if self.prior else "none"}

    def load_kernels(self) -> None:
        parser_kernels.load_kernels()
        if self.grammar:
            grammar_kernels.load_soft_kernels()


class BridgeJob(ParserJob):
    grammar = text_option("none", "A grammar whose arc posteriors are features: none, induce, or a grammar.npz.")
    prior = text_option("auto", f"For --grammar induce: {PRIOR_HELP}")
    passes = number_option(2, "A second pass sees the siblings and grandparents in the first one's trees.", 1, 2)

    def bridge(self, texts: Treebanks) -> Bridge:
        """An induced grammar learns from all sentences of the corpus, and sees none of their trees."""
        reading, training = texts.reading, texts.training_text
        if self.grammar == "induce":
            prior = prior_for(self.prior, training, reading)
            text = Text.of(reading.corpus(training), prior, self.seed, not texts.has_tags)
            with scope("grammar"):
                return Bridge(self.grammar, consensus(induce(text), reading, text.prior), reading, prior)
        refuse_unused(self, ["prior"], "without --grammar induce")
        if self.grammar == "none":
            return Bridge(self.grammar, None, reading, None)
        grammar = records.load(input_file(self.grammar), Grammar)
        as_read = texts.columns.read(training).treebank()
        check_tags(grammar.members[0].categories, grammar.reading.corpus(as_read), training)
        return Bridge(self.grammar, source(grammar, "grammar"), grammar.reading, grammar.prior)
