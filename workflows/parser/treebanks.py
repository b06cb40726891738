"""All that the parser's tasks read, and the lessons that they make of it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lateen.data.arrays import any_in, runs_of
from lateen.data.corpus import MAX_WORDS
from lateen.data.draft.stamps import given_fields, unstamped
from lateen.data.errors import InputError
from lateen.data.heads import NO_HEAD
from lateen.data.parser import Sentences, Settings
from lateen.data.parser.tag_columns import TagColumns
from lateen.data.parser.vectors import read_vectors
from lateen.data.reading import Reading
from lateen.data.spelling import respelled
from lateen.data.tags.missing import tell_of_stray_tags
from lateen.data.treebank import EMPTY, Treebank
from lateen.kernels.scoring import Gold
from lateen.workflows.classes import word_classes
from lateen.workflows.parser import operators as op
from lateen.workflows.parser.networks import TAGGER_FOLDS, Lesson
from lateen.workflows.reader import Reader
from lateen.workflows.stages import Stage, input_file, source

FEWEST_TREES = TAGGER_FOLDS
_CLASSES_FOR_TAGS = 30


@dataclass(frozen=True)
class Treebanks:
    reader: Reader
    training_text: Treebank
    test_text: Treebank
    unlabelled: list[Treebank]
    reading: Reading
    columns: TagColumns
    gold: Gold | None
    settings: Settings

    @classmethod
    def of(cls, reader: Reader, training: Treebank, test: Treebank, unlabelled: str, settings: Settings) -> "Treebanks":
        """A draft's own tags and trees are no evidence, and sentences with no annotation count as unlabelled text."""
        given, more = unstamped(training).treebank, [reader.read(unlabelled)] if unlabelled else []
        training, test = given, given if test is training else test
        is_bare = ~given.sentences_with(given_fields(given).any(axis=1) | given.column("xpos").test(EMPTY.__ne__))
        if is_bare.any() and not is_bare.all():
            training, more = given.take(np.flatnonzero(~is_bare)), [*more, given.take(np.flatnonzero(is_bare))]
        reading = reader.reading_of(training)
        if reading.tags != "induced":
            tell_of_stray_tags(training, reading.tags)
        columns, gold = TagColumns.suited_to(training, reading.tags), Gold(test) if test.has_trees else None
        return cls(reader, training, test, more, reading, columns, gold, settings)

    @property
    def has_tags(self) -> bool:
        return self.columns.coarse != "induced"

    @cached_property
    def test_sentences(self) -> Sentences:
        return self.columns.read(respelled(self.test_text, self.vocabulary))

    @cached_property
    def vocabulary(self) -> list[str]:
        """The words that a parser learns from."""
        words = self.columns.read(self.training_text).also_unvowelled().words
        return [word for word, _ in words.counts().most_common()]

    @cached_property
    def running_text(self) -> Stage:
        """The words of the corpus and of --unlabelled, with punctuation marks as words."""
        joined = Treebank.joined([self.training_text, *self.unlabelled])
        return source(Reading("induced", marks="").corpus(joined), "words")

    def embeddings(self, spec: str) -> Stage:
        """Those of the file that an option names, or else those of the running text."""
        if not spec:
            return op.embeddings(self.running_text)
        file, words = input_file(spec), set(self.training_text.forms)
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
        held = source(dev, "held-out trees") if dev else None
        return Lesson(source(trees, "trees"), held, self.knowledge(), self.settings)

    def check_given_tags(self, trees: Sentences, treebank: Treebank) -> None:
        """Refuse a text that lacks the tags or the trees to score a parser on."""
        if not treebank.has_trees:
            raise treebank.error(0, "no gold trees to score against")
        if self.columns.given(treebank).mean() < 0.5:
            raise treebank.error(0, "this text lacks tag columns that the corpus has; choose one with --tags")
        self.columns.check_tags(trees.tags.names, treebank, "choose other --tags")


def mostly_among(tested: Treebank, training: Treebank) -> bool:
    """Whether most of a text's tokens are in sentences that the training text has too."""
    learned = set(map(tuple, runs_of(training.forms, training.offsets)))
    seen = sum(len(words) for words in runs_of(tested.forms, tested.offsets) if tuple(words) in learned)
    return 2 * seen > len(tested.forms)


def read_apart(reader: Reader, corpus: str, test: str, seed: int) -> tuple[Treebank, Treebank]:
    """`read_pair` for a job that compares parsers, and so never scores them on the trees that they learned from."""
    training, tested = reader.read_pair(corpus, test)
    if test and mostly_among(tested, training):
        raise tested.error(0, "--test has the corpus's own sentences; leave it out to hold out a tenth of them")
    if tested is not training or len(training) == 1:
        return training, tested
    return reader.training_and_dev(training, "", seed)
