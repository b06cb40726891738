"""The jobs that can give a parser an induced grammar's beliefs as features."""

from functools import cached_property

from lateen.data import records
from lateen.data.grammar import Grammar, Prior
from lateen.data.model_tags import check_tags
from lateen.data.reading import Reading
from lateen.kernels import grammar as grammar_kernels
from lateen.workflows.grammar.induce import induce
from lateen.workflows.grammar.operators import consensus
from lateen.workflows.grammar.priors import PRIOR_HELP, prior_for
from lateen.workflows.grammar.text import Text
from lateen.workflows.parser.job import ParserJob
from lateen.workflows.stages import Stage, scope, source
from lateen.workflows.stages.options import number_option, text_option
from lateen.workflows.unused_options import refuse_unused


class BridgeJob(ParserJob):
    grammar = text_option("none", "A grammar whose arc posteriors are features: none, induce, or a grammar.npz.")
    prior = text_option("auto", f"For --grammar induce: {PRIOR_HELP}")
    passes = number_option(2, "A second pass sees the siblings and grandparents in the first one's trees.", 1, 2)

    @cached_property
    def grammar_prior(self) -> Prior | None:
        if self.grammar != "induce":
            return self.bridged_grammar.value.prior if self.bridged_grammar else None
        return prior_for(self.prior, self.training_text, self.reading, self.input_file)

    @cached_property
    def bridged_grammar(self) -> Stage | None:
        """An induced one learns from all sentences of the corpus, and sees none of their trees."""
        if self.grammar == "induce":
            text = Text.of(self.reading.corpus(self.training_text), self.grammar_prior, self.seed, not self.has_tags)
            with scope("grammar"):
                return consensus(induce(text), self.reading, text.prior)
        refuse_unused(self, ["prior"], "without --grammar induce")
        if self.grammar == "none":
            return None
        grammar = records.load(self.input_file(self.grammar), Grammar)
        as_read = self.columns.read(self.training_text).treebank()
        check_tags(grammar.members[0].categories, grammar.reading.corpus(as_read), self.training_text)
        return source(grammar, "grammar")

    @property
    def grammar_reading(self) -> Reading:
        named = self.bridged_grammar and self.bridged_grammar.value
        return named.reading if named else self.reading

    @property
    def grammar_scores(self) -> dict[str, str]:
        """What `scores.json` says of the grammar."""
        return {"grammar": self.grammar, "prior": self.grammar_prior.name if self.grammar_prior else "none"}

    def warm_up(self) -> None:
        super().warm_up()
        if self.bridged_grammar:
            grammar_kernels.load_soft_kernels()
