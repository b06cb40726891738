"""A corpus as networks see it: a source of views."""

from dataclasses import dataclass, replace
from functools import lru_cache

from lateen.data.corpus import Corpus
from lateen.data.grammar import Prior, View
from lateen.data.grammar.view import Constraint
from lateen.workflows.classes import name_classes, recategorise, word_classes
from lateen.workflows.draft.tagging import predicted_tags
from lateen.workflows.grammar.corpora import Corpora
from lateen.workflows.grammar.operators import no_counts
from lateen.workflows.stages import Stage, inline, seeded, source

CLASSES = 40


@inline
def view(corpus: Corpus, kind: str, length: int, prior: Prior | None, constraint: Constraint, seed: list) -> View:
    """The seed gives the view its place, which is then the same in every network that has it."""
    return View(corpus.view(kind, length), prior, constraint)


@inline
def in_pieces(corpus: Corpus, length: int) -> Corpus:
    return corpus.pieces(length)


@inline
@lru_cache(1)  # Most stages need it, and sources are the same objects for all.
def suited(prior: Prior, corpus: Corpus) -> Prior:
    return prior.suited_to(corpus)


@dataclass(frozen=True)
class Text:
    """The text to learn from, with the prior and the seed that all its stages share."""

    corpus: Stage
    prior: Stage | None = None
    seed: int = 0
    words: Stage | None = None
    """If the categories are induced classes, the corpus that they are induced from."""
    lexicon: Stage | None = None
    corpora: Corpora | None = None
    """In a task's network, the files as they were read, for checking its options against."""
    constraint: Constraint = "loose"
    """Of punctuation on the trees, in learning and in parsing."""

    @classmethod
    def over(cls, corpora: Corpora, seed: int, classes: int = CLASSES) -> "Text":
        if corpora.predicts_tags:
            tags = predicted_tags(corpora.training_text, corpora.reading.marks, corpora.lexicon)
            return replace(cls.of(corpora.training, corpora.prior, seed, categories=tags), corpora=corpora)
        untagged, lexicon = corpora.reading.tags == "induced", {word: tags[0] for word, tags in corpora.lexicon.items()}
        return replace(cls.of(corpora.training, corpora.prior, seed, untagged, lexicon, classes), corpora=corpora)

    @classmethod
    def of(
        cls,
        corpus: Corpus,
        prior: Prior | None = None,
        seed: int = 0,
        untagged: bool = False,
        lexicon: dict[str, str] | None = None,
        classes: int = CLASSES,
        categories: Stage | None = None,
    ) -> "Text":
        """An `untagged` corpus is put into induced classes, which a lexicon of tags by word may name.

        With `categories`, such as predicted tags, it is put into those.
        """
        text = cls(source(corpus, "corpus"), seed=seed, lexicon=source(lexicon, "lexicon") if lexicon else None)
        if categories:
            text = replace(text, corpus=recategorise(text.corpus, categories))
        elif untagged:
            text = text.in_classes(classes)
        return replace(text, prior=suited(source(prior, "prior"), text.corpus)) if prior else text

    @property
    def nothing(self) -> Stage:
        """No counts, over this text's categories."""
        return no_counts(self.corpus)

    def raw(self, length: int) -> Stage:
        return self._view("raw", length)

    def short(self, length: int) -> Stage:
        return self._view("short", length)

    def simple(self, length: int) -> Stage:
        return self._view("simple", length)

    def split(self, length: int) -> Stage:
        return self._view("split", length)

    def variant(self, number: int) -> "Text":
        """The same text with other random numbers. Variant 0 is this one."""
        return replace(self, seed=self.seed + (number << 32))

    def in_classes(self, size: int = CLASSES) -> "Text":
        """The same words under an inventory of induced classes."""
        words = self.words or self.corpus
        classes = word_classes(seeded(words, self.seed), size)
        if self.lexicon:
            classes = name_classes(words, classes, self.lexicon)
        return replace(self, corpus=recategorise(words, classes), words=words)

    def _view(self, kind: str, length: int) -> Stage:
        seed = [self.seed, kind, length]
        return view(self.corpus, kind, length, self.prior, self.constraint, seed).named(f"{kind}({length})")
