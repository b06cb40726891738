"""The task that learns a grammar for a language from the trees of a translation."""

from dataclasses import replace
from functools import partial

import numpy as np

from lateen.data.alignment.configurations import configurations_named
from lateen.data.alignment.sides import without_cycles
from lateen.data.arrays import Bools, owners
from lateen.data.corpus import Corpus
from lateen.data.grammar import DBM3
from lateen.data.reading import Reading
from lateen.data.tags.mismatch import check_tags
from lateen.data.treebank import Treebank
from lateen.kernels import alignment as kernels
from lateen.kernels import grammar as grammar_kernels
from lateen.kernels.scoring import Gold
from lateen.workflows.alignment.bitext_job import BitextJob
from lateen.workflows.alignment.networks import Projection, word_senses
from lateen.workflows.alignment.operators import monolingual
from lateen.workflows.alignment.project_report import Projected, projection_results
from lateen.workflows.alignment.trees import SideTrees
from lateen.workflows.grammar.induce import induce
from lateen.workflows.grammar.networks import LONG
from lateen.workflows.grammar.operators import consensus, parse, soft_em
from lateen.workflows.grammar.starts import start_on
from lateen.workflows.stages import Plan, Stage, scope, source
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

    def plan(self) -> Plan:
        allowed, pairs = configurations_named(self.configurations), self.parallel_text()
        target, trees = pairs.sides["target"], pairs.trees_of("source", self.source_model)
        translation = target.take(pairs.kept)
        reading = self.reader.reading_of(translation)
        test = self.reader.read(self.test) if self.test else without_cycles(target.take(np.flatnonzero(target.lengths)))
        gold = Gold(test) if test.has_trees else None
        if self.compare and not gold:
            raise test.error(0, "--compare needs gold trees to score against; name a treebank with --test")
        training, words = _training_sentences(translation, reading, trees, self.max_length)
        check_tags(training.categories, test_corpus := reading.corpus(test), test)

        text, senses = pairs.text_of(translation, reading, training), word_senses(pairs.bitext, self.jump_power)
        projection = Projection(pairs.bitext, senses, trees.heads, source(words, "words"), text)
        counts = projection.quasi_synchronous(allowed)
        grammars = {PROJECTION: consensus([monolingual(counts)], reading, text.prior).named("grammar")}
        grammars |= _rivals(projection, reading, self.max_length) if self.compare else {}
        parses = {name: parse(grammar, test_corpus, False) for name, grammar in grammars.items()}
        run = Projected(
            pairs, trees, reading, training, test, not self.test, gold, allowed, counts, grammars[PROJECTION], parses
        )
        return Plan([*parses.values()], partial(projection_results, run), _load_kernels)


def _training_sentences(text: Treebank, reading: Reading, trees: SideTrees, max_length: int) -> tuple[Corpus, Bools]:
    """The sentences to learn from, and which of the text's tokens are their words."""
    corpus = reading.corpus(text)
    chosen = (corpus.lengths > 0) & (corpus.lengths <= max_length) & ~trees.cyclic
    if not chosen.any():
        raise text.error(0, f"no sentence of up to --max-length {max_length} words has a source tree")
    return corpus.take(np.flatnonzero(chosen)), chosen[owners(text.offsets)] & ~reading.punctuation(text)


def _rivals(projection: Projection, reading: Reading, max_length: int) -> dict[str, Stage]:
    """The grammars that other methods learn from the same sentences."""
    text, plain, grammars = projection.text, replace(projection.text, prior=None), {}
    view = plain.raw(max_length)
    rivals = {
        "plain EM": (lambda: [soft_em(start_on(view, plain, "random"), view, DBM3)], None),
        "hard projection": (lambda: [projection.hard(whole_trees=True)], text.prior),
        "hard projection and EM": (lambda: [projection.hard(whole_trees=False)], text.prior),
        "Induce": (lambda: induce(text), text.prior),
    }
    for name, (network, prior) in rivals.items():
        with scope(name):
            grammars[name] = consensus(network(), reading, prior).named("grammar")
    return grammars


def _load_kernels() -> None:
    kernels.load_projection_kernels()
    grammar_kernels.load_soft_kernels()
