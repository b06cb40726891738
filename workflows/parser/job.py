"""The options and the reading that the parser's tasks share."""

from functools import cached_property

import numpy as np

from lateen.data.arrays import any_in
from lateen.data.corpus import MAX_WORDS
from lateen.data.errors import InputError
from lateen.data.held_out import hold_out_tenths
from lateen.data.parser import DECODERS, LEARNERS, Sentences, Settings
from lateen.data.parser.tag_columns import TagColumns
from lateen.data.parser.vectors import read_vectors
from lateen.data.reading import Reading
from lateen.data.treebank import NO_HEAD, Treebank
from lateen.kernels import parser as kernels
from lateen.kernels.scoring import Gold
from lateen.workflows.classes import word_classes
from lateen.workflows.corpus_job import CorpusJob
from lateen.workflows.parser import operators as op
from lateen.workflows.parser.networks import TAGGER_FOLDS, Lesson
from lateen.workflows.stages import Stage, seeded, source
from lateen.workflows.stages.options import choice_option, number_option, text_option

FEWEST_TREES = TAGGER_FOLDS
VECTORS_HELP = "Word embeddings, as a word2vec or GloVe text file. Default: learned from the corpus and --unlabelled."
_CLASSES_FOR_TAGS = 30


class ParserJob(CorpusJob):
    """A job that trains parsers on the trees of a corpus."""

    unlabelled = text_option("", "More text, named as --corpus is, for word classes and embeddings.")
    learner = choice_option("mira", LEARNERS, "How arc weights are learned; both are averaged.")
    decoder = choice_option("auto", ("auto", *DECODERS), "Spanning trees may cross; auto asks the treebank.")
    epochs = number_option(6, "How many times each parser goes through the trees.", 1)

    @cached_property
    def columns(self) -> TagColumns:
        return TagColumns.suited_to(self.training_text, self.reading.tags)

    @property
    def has_tags(self) -> bool:
        return self.columns.coarse != "induced"

    @cached_property
    def gold(self) -> Gold | None:
        return Gold(self.test_text) if self.test_text.has_trees else None

    @cached_property
    def test_sentences(self) -> Sentences:
        return self.columns.read(self.test_text)

    @cached_property
    def running_text(self) -> Stage:
        """The words of the corpus and of --unlabelled, with punctuation marks as words."""
        more = [self.read(self.unlabelled)] if self.unlabelled else []
        corpus = Reading("induced", marks="").corpus(Treebank.joined([self.training_text, *more]))
        return seeded(source(corpus, "words"), self.seed)

    def embeddings(self, spec: str) -> Stage:
        """Those of the file that an option names, or else those of the running text."""
        if not spec:
            return op.embeddings(self.running_text)
        file, words = self.input_file(spec), set(self.training_text.forms)
        vectors = read_vectors(file, words | set(map(str.lower, words)))
        if (vectors.rows(list(words)) < 0).all():
            raise InputError.at(file, 1, "no word of the corpus has a vector here")
        return source(vectors, "embeddings")

    def knowledge(self, *clusters: Stage, grammar: Stage | None = None) -> Stage:
        classes = None if self.has_tags else word_classes(self.running_text, _CLASSES_FOR_TAGS)
        return op.knowledge_of(clusters, grammar, classes)

    def trees_of(self, treebank: Treebank) -> Sentences:
        """The sentences that can teach or test a parser: those with some head, which are not too long."""
        text = self.columns.read(treebank, trees=True)
        known = any_in(text.offsets, text.gold.heads != NO_HEAD)
        return text.take(np.flatnonzero(known & (text.lengths <= MAX_WORDS)))

    def training_trees(self, treebank: Treebank) -> Sentences:
        trees = self.trees_of(treebank)
        if len(trees) < FEWEST_TREES:
            cause = f"a parser needs {FEWEST_TREES} trees to learn from, and has {len(trees)}; with none, use Induce"
            raise treebank.error(0, cause)
        return trees

    def lesson(self, trees: Sentences, held_out: Treebank | None = None) -> Lesson:
        dev = self.trees_of(held_out) if held_out else None
        text, settings = seeded(source(trees, "trees"), self.seed), Settings(self.learner, self.decoder, self.epochs)
        return Lesson(text, source(dev, "held-out trees") if dev else None, self.knowledge(), settings)

    def check_given_tags(self, trees: Sentences, treebank: Treebank) -> None:
        """Refuse a text that lacks the tags or the trees to score a parser on."""
        if not treebank.has_trees:
            raise treebank.error(0, "no gold trees to score against")
        if self.columns.given(treebank).mean() < 0.5:
            raise treebank.error(0, "this text lacks tag columns that the corpus has; choose one with --tags")
        self.columns.check_tags(trees.tags.names, treebank, "choose other --tags")

    def warm_up(self) -> None:
        kernels.load_kernels()


class ParserExperiment(ParserJob):
    """A job that compares parsers, and so never scores them on the trees that they learned from."""

    test = text_option("", "The trees to score. Default: a seeded tenth of the corpus.")

    writes = ("results.csv",)

    def read_pair(self, corpus: str, test: str) -> tuple[Treebank, Treebank]:
        training, tested = super().read_pair(corpus, test)
        if test and tested.forms == training.forms:
            raise tested.error(0, "--test has the corpus's own sentences; leave it out to hold out a tenth of them")
        if tested is not training or len(training) == 1:
            return training, tested
        kept, held_out = hold_out_tenths(len(training), self.seed)
        return training.take(kept), training.take(held_out)


def sizes_in(option: str, value: str, least: int) -> list[int]:
    """The numbers of a comma list, in order."""
    parts = [part.strip() for part in value.split(",")]
    if not all(part.isdecimal() and int(part) >= least for part in parts):
        raise InputError(f"{option} {value}: expected whole numbers from {least}, with commas between")
    return sorted(set(map(int, parts)))
