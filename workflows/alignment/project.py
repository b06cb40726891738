"""The task that learns a grammar for a language from the trees of a translation."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from lateen.data.alignment import CONFIGURATIONS
from lateen.data.alignment.sides import without_cycles
from lateen.data.arrays import Bools, owners
from lateen.data.corpus import Corpus
from lateen.data.grammar import DBM3
from lateen.data.model_tags import check_tags
from lateen.data.reading import Reading
from lateen.data.treebank import Treebank
from lateen.kernels import alignment as kernels
from lateen.kernels import grammar as grammar_kernels
from lateen.kernels.scoring import Gold
from lateen.workflows.alignment.bitext_job import BitextJob
from lateen.workflows.alignment.networks import Projection
from lateen.workflows.alignment.operators import monolingual
from lateen.workflows.alignment.project_report import projection_report, summary_of
from lateen.workflows.alignment.trees import SideTrees
from lateen.workflows.grammar.induce import induce
from lateen.workflows.grammar.networks import LONG
from lateen.workflows.grammar.operators import consensus, parse, soft_em
from lateen.workflows.grammar.tasks import start_on
from lateen.workflows.grammar.text import Text
from lateen.workflows.parsed_text import ParsedText
from lateen.workflows.stages import Results, Stage, Store, scope, source
from lateen.workflows.stages.options import flag_option, number_option, text_option

_LONGEST = 100
PROJECTION = "quasi-synchronous projection"


class Project(BitextJob):
    """Learn a grammar for the target language from a parsed source text. The target's trees are never read."""

    test = text_option(
        "", "Text in the target language to parse, and to score if it has gold trees. Default: the target."
    )
    max_length = number_option(LONG, "Learn from target sentences of up to this many words.", 1, _LONGEST)
    compare = flag_option("Also score plain EM, hard projection and Induce, learning from the same sentences.")

    writes = ("grammar.npz", "parsed.conllu")

    @cached_property
    def trees(self) -> SideTrees:
        return self.trees_of("source", self.source_model)

    @cached_property
    def translation(self) -> Treebank:
        return self.sides["target"].take(self.kept)

    @cached_property
    def reading(self) -> Reading:
        return Reading.suited_to(self.translation, self.tags, self.marks)

    @cached_property
    def test_text(self) -> Treebank:
        target = self.sides["target"]
        return (
            self.read(self.test) if self.test else without_cycles(target.take(np.flatnonzero(np.diff(target.offsets))))
        )

    @cached_property
    def gold(self) -> Gold | None:
        """The test text's trees, which only scoring may look at."""
        return Gold(self.test_text) if self.test_text.has_trees else None

    @cached_property
    def training(self) -> tuple[Corpus, Bools]:
        """The sentences to learn from, and which of the translation's tokens are their words."""
        corpus = self.reading.corpus(self.translation)
        chosen = (corpus.lengths > 0) & (corpus.lengths <= self.max_length) & ~self.trees.cyclic
        if not chosen.any():
            raise self.translation.error(
                0, f"no sentence of up to --max-length {self.max_length} words has a source tree"
            )
        words = chosen[owners(self.translation.offsets)] & ~self.reading.punctuation(self.translation)
        return corpus.take(np.flatnonzero(chosen)), words

    @cached_property
    def text(self) -> Text:
        return self.text_of(self.translation, self.reading, self.training[0])

    @cached_property
    def projection(self) -> Projection:
        return Projection(self.bitext, self.senses, self.trees.heads, source(self.training[1], "words"), self.text)

    @cached_property
    def counts(self) -> Stage:
        return self.projection.quasi_synchronous(self.allowed)

    @cached_property
    def grammars(self) -> dict[str, Stage]:
        grammars = {PROJECTION: consensus([monolingual(self.counts)], self.reading, self.text.prior).named("grammar")}
        plain = replace(self.text, prior=None)
        view = plain.raw(self.max_length)
        others = {
            "plain EM": (lambda: [soft_em(start_on(view, plain, "random"), view, DBM3)], None),
            "hard projection": (lambda: [self.projection.hard(whole_trees=True)], self.text.prior),
            "hard projection and EM": (lambda: [self.projection.hard(whole_trees=False)], self.text.prior),
            "Induce": (lambda: induce(self.text), self.text.prior),
        }
        for name, (network, prior) in others.items() if self.compare else ():
            with scope(name):
                grammars[name] = consensus(network(), self.reading, prior).named("grammar")
        return grammars

    def goals(self) -> Sequence[Stage]:
        _ = self.allowed, self.bitext  # A bad option or file is refused before any stage runs.
        if self.compare and not self.gold:
            raise self.test_text.error(0, "--compare needs gold trees to score against; name a treebank with --test")
        corpus = self.reading.corpus(self.test_text)
        check_tags(self.training[0].categories, corpus, self.test_text)
        _ = self.gold
        return [parse(grammar, corpus, False) for grammar in self.grammars.values()]

    def warm_up(self) -> None:
        kernels.load_projection_kernels()
        grammar_kernels.load_soft_kernels()

    def results(self, store: Store) -> Results:
        parses = [ParsedText.of(self.test_text, self.reading, *store.value(stage)) for stage in self.planned]
        grammar, counts = store.value(self.grammars[PROJECTION]), store.value(self.counts)
        prior = "none" if not grammar.prior else "universal" if self.prior == "auto" else self.prior
        scores: dict[str, Any] = {
            "task": self.task_family,
            **self.pair_counts(),
            "trees": {"source": self.trees.origins},
            "cycles": int(self.trees.cyclic.sum()),
            # Each pair that has an alignment counts one root.
            "impossible": len(self.training[0]) - round(counts.grammar.root.sum()),
            "configurations": self.allowed,
            "uses": dict(zip(CONFIGURATIONS, counts.configurations[0].tolist(), strict=True)),
            "tags": self.reading.tags,
            "prior": prior,
            "training": {"sentences": len(self.training[0]), "words": len(self.training[0].words)},
            "test": {"sentences": len(self.test_text)},
        }
        if self.gold:
            scores |= {"accuracy": self.gold.scores(parses[0].heads), "baselines": self.gold.baselines()}
            scores["comparison"] = [
                {"method": name, "prior": "none" if name == "plain EM" else prior, **self.gold.scores(parsed.heads)}
                for name, parsed in zip(self.grammars, parses, strict=True)
            ]
        report = projection_report(self, store, grammar, parses[0], scores)
        return Results(
            summary_of(scores), scores, report, {"grammar.npz": grammar, "parsed.conllu": parses[0].conllu()}
        )
