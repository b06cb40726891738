"""A corpus as networks see it: a source of views."""

from dataclasses import dataclass, replace

from lateen.data.corpus import Corpus
from lateen.data.grammar import Prior, View
from lateen.workflows.classes import recategorise, word_classes
from lateen.workflows.grammar.operators import no_counts
from lateen.workflows.stages import Stage, inline, seeded, source


@inline
def view(corpus: Corpus, kind: str, length: int, prior: Prior | None, seed: int) -> View:
    """The seed is here so that every stage on the view has a key, and so random numbers, of its own."""
    return View(getattr(corpus, kind)(length), prior)


@dataclass(frozen=True)
class Text:
    """The text to learn from, with the prior and the seed that all its stages share."""

    corpus: Stage
    prior: Stage | None = None
    seed: int = 0
    untagged: bool = False

    @classmethod
    def of(cls, corpus: Corpus, prior: Prior | None = None, seed: int = 0, untagged: bool = False) -> "Text":
        return cls(source(corpus, "corpus"), source(prior.suited_to(corpus), "prior") if prior else None, seed, untagged)

    @property
    def nothing(self) -> Stage:
        """No counts, over this text's categories."""
        return no_counts(self.corpus)

    def raw(self, length: int) -> Stage:
        return self._view("raw", length)

    def simple(self, length: int) -> Stage:
        return self._view("simple", length)

    def split(self, length: int) -> Stage:
        return self._view("split", length)

    def variant(self, number: int) -> "Text":
        """The same text with other random numbers. Variant 0 is this one."""
        return replace(self, seed=self.seed + (number << 32))

    def in_classes(self, size: int = 30) -> "Text":
        """The same words under induced classes."""
        classes = word_classes(seeded(self.corpus, self.seed), size)
        return replace(self, corpus=recategorise(self.corpus, classes), untagged=False)

    def _view(self, kind: str, length: int) -> Stage:
        return view(self.corpus, kind, length, self.prior, self.seed).named(f"{kind}({length})")
