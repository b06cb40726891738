"""How the parser's stages fit together. A jackknife and a stack are each a fork and a join."""

from dataclasses import dataclass, replace

from lateen.data.parser import Settings
from lateen.workflows.classes import word_classes
from lateen.workflows.parser import operators as op
from lateen.workflows.stages import Stage, scope, seeded

TAGGER_FOLDS, DRAFT_FOLDS = 5, 3
BROWN, EMBEDDING_CLUSTERS = 100, 200
_DRAFT_EPOCHS = 2
"""The parsers of a jackknife only have to make typical mistakes."""


@dataclass(frozen=True)
class Lesson:
    """What one parser learns from, and how."""

    text: Stage
    dev: Stage | None
    knowledge: Stage
    settings: Settings
    vectors: Stage | None = None
    """Embeddings that score arcs directly."""

    def with_vectors(self, vectors: Stage, tune: bool) -> "Lesson":
        return replace(self, vectors=vectors, settings=replace(self.settings, tune_vectors=tune))

    def perceptron(self, shuffle: int = 0) -> Stage:
        return op.perceptron(seeded(self.text, shuffle), self.dev, self.knowledge, self.settings, self.vectors)

    def stack(self, size: int) -> Stage:
        """Perceptrons on shuffles of the text, under one more that learns from the held-out text."""
        members = [self.perceptron(shuffle).named(f"perceptron {shuffle + 1}") for shuffle in range(size)]
        return op.second_layer(members, self.dev, self.knowledge) if size > 1 else members[0]

    def parser(self, *scorers: Stage) -> Stage:
        return op.parser_of(self.knowledge, scorers, op.labeller(self.text, self.knowledge))


def brown_clusters(corpus: Stage, size: int) -> Stage:
    return op.brown_tree(word_classes(corpus, size), corpus)


def with_predicted_tags(lesson: Lesson, knowledge: Stage) -> tuple[Lesson, Stage]:
    """The lesson under tags from taggers that have not seen the sentence; and the tagger for new text."""
    folds = []
    for number in range(TAGGER_FOLDS):
        with scope(f"tag fold {number + 1}"):
            part, rest = (op.fold(lesson.text, number, TAGGER_FOLDS, inside) for inside in (True, False))
            folds.append(op.retag(op.tagger(rest, knowledge), part, knowledge))
    tagger = op.tagger(lesson.text, knowledge)
    return replace(lesson, text=op.rejoin(folds), dev=lesson.dev and op.retag(tagger, lesson.dev, knowledge)), tagger


def parser(lesson: Lesson, passes: int = 2, stack: int = 1) -> Stage:
    """The second pass learns from drafts by parsers that have not seen the sentence. The last pass is the stack."""
    if passes == 1:
        return lesson.parser(lesson.stack(stack))
    quick, folds = replace(lesson.settings, epochs=min(lesson.settings.epochs, _DRAFT_EPOCHS)), []
    for number in range(DRAFT_FOLDS):
        with scope(f"draft fold {number + 1}"):
            part, rest = (op.fold(lesson.text, number, DRAFT_FOLDS, inside) for inside in (True, False))
            folds.append(op.draft(parser(replace(lesson, text=rest, dev=None, settings=quick), passes=1), part))
    with scope("pass 1"):
        first = lesson.stack(1)
        dev = lesson.dev and op.draft(lesson.parser(first), lesson.dev)
    with scope("pass 2"):
        second = replace(lesson, text=op.rejoin(folds), dev=dev).stack(stack)
    return lesson.parser(first, second)
