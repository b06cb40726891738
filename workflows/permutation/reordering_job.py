"""The task that learns to put source sentences in the order of their translations."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np

from lateen.data.alignment import MAX_ALIGNED, Bitext, Side, read_bitext, read_links
from lateen.data.alignment.bitext import alignable
from lateen.data.arrays import Ints, offsets_of
from lateen.data.categories import MAX_CATEGORIES
from lateen.data.errors import InputError
from lateen.data.formats import FORMATS
from lateen.data.held_out import hold_out_tenths
from lateen.data.permutation.reorderer import FEATURES, LEARNERS, Tagging
from lateen.data.reading import TAG_CHOICES, Reading
from lateen.data.treebank import Treebank
from lateen.kernels import alignment, classes
from lateen.kernels import permutation as kernels
from lateen.workflows.alignment.networks import word_links
from lateen.workflows.classes import word_classes
from lateen.workflows.permutation.reordering_operators import apply_reorderer, pair_learner, target_order, with_classes
from lateen.workflows.permutation.reordering_report import reordering_results
from lateen.workflows.stages import Job, Results, Stage, Store, seeded, source
from lateen.workflows.stages.options import choice_option, number_option, text_option
from lateen.workflows.unused_options import refuse_unused

PARTS = ("training", "dev", "test")
_MOST_HELD_OUT = 2000
_HELD_OUT = f"Default: a seeded tenth of the pairs, up to {_MOST_HELD_OUT:,}."


@dataclass(frozen=True)
class PairSubset:
    """Some pairs of a parallel text."""

    source: Treebank
    target: Treebank
    links: Stage | None
    pairs: Ints

    @property
    def sentences(self) -> Treebank:
        return self.source.take(self.pairs)


class LearnReordering(Job):
    """Learn the costs of reversing pairs of source words, from a parallel text and its links."""

    source = text_option("", "The side to reorder: tokenised text with a sentence a line, or tagged files.")
    target = text_option("", "Its translation, sentence for sentence.")
    links = text_option("", "Their links: a line a pair, of i-j, source first, from 0. Default: align the words.")
    dev_source = text_option("", f"Sentences on which to stop learning and to choose the model. {_HELD_OUT}")
    dev_target = text_option("", "The translation of --dev-source.")
    dev_links = text_option("", "The links of --dev-source. Default: align the words.")
    test_source = text_option("", f"Sentences to score. {_HELD_OUT}")
    test_target = text_option("", "The translation of --test-source.")
    test_links = text_option("", "The links of --test-source. Default: align the words.")
    jump_power = number_option(
        0.75, "As for Align, where links are not given. Align's 1 hides many long moves, which are to be learned.", 0, 2
    )
    format = choice_option("auto", FORMATS, "The format of the text files.")
    encoding = text_option("utf-8", "The encoding of the input files. Default: utf-8.")
    tags = choice_option("auto", TAG_CHOICES, "The source's tags; auto is UPOS, else XPOS, else induced.")
    classes = number_option(64, "How many word classes to induce where there are no tags.", 2, MAX_CATEGORIES - 1)
    learner = choice_option("all", ("all", *LEARNERS), "How to learn. Of several models, the best on dev is saved.")
    features = choice_option("both", ("both", *FEATURES), "Learn from tags alone, from words too, or in both ways.")
    epochs = number_option(5, "The most passes over the training pairs.", least=1)
    max_length = number_option(50, "Learn from source sentences of up to this many tokens.", 2, 80)

    writes = ("reorderer.npz", "reordered.txt", "reference.txt", "results.csv")

    def _read(self, prefix: str) -> PairSubset | None:
        *sides, links = (getattr(self, prefix + name) for name in ("source", "target", "links"))
        if prefix and not any([*sides, links]):
            return None
        if not all(sides):
            option = "--" + prefix.replace("_", "-")
            raise InputError(f"LearnReordering needs {option}source and {option}target, the sides of a parallel text")
        first, second = read_bitext(self.input_files(sides[0]), self.input_files(sides[1]), self.format, self.encoding)
        if not len(pairs := np.flatnonzero(alignable(first, second))):
            raise InputError(f"{sides[0]}: no pair has from 1 to {MAX_ALIGNED} tokens on each side")
        given = source(read_links(self.input_files(links), first, second), "links") if links else None
        return PairSubset(first, second, given, pairs)

    @cached_property
    def texts(self) -> dict[str, PairSubset]:
        """The parallel texts that the options name."""
        parts = map(self._read, ("", "dev_", "test_"))
        return {name: part for name, part in zip(PARTS, parts, strict=True) if part}

    @cached_property
    def parts(self) -> dict[str, PairSubset]:
        """With what is not named held out of the training pairs."""
        parts, whole = dict(self.texts), self.texts["training"]
        missing = [name for name in PARTS if name not in parts]
        places = hold_out_tenths(len(whole.pairs), self.seed, len(missing), _MOST_HELD_OUT)
        left, *held_out = (whole.pairs[part] for part in places)
        parts |= {name: replace(whole, pairs=pairs) for name, pairs in zip(missing, held_out, strict=True)}
        left = left[np.diff(whole.source.offsets)[left] <= self.max_length]
        if not len(left):
            cause = f"no sentence of up to {self.max_length} tokens is left to learn from, besides dev and test"
            raise InputError(f"{self.source}: {cause}")
        return parts | {"training": replace(whole, pairs=left)}

    @cached_property
    def tagging(self) -> Tagging:
        sentences = self.parts["training"].sentences
        column = Reading.suited_to(sentences, self.tags, marks="").tags
        return Tagging(column, Side.of(sentences, column).tag_names)

    @cached_property
    def examples(self) -> dict[str, Stage]:
        """Texts that lack links are aligned as one, since a small one could not be aligned alone."""
        sides = [
            Treebank.joined([getattr(text, side) for text in self.texts.values()]) for side in ("source", "target")
        ]
        starts = dict(zip(self.texts, offsets_of([len(text.source) for text in self.texts.values()]), strict=False))
        aligned = word_links(Bitext.of(sides[0], sides[1], self.tags), self.jump_power) if self.aligns else None
        stages = {}
        for name, part in self.parts.items():
            pairs = part.pairs if part.links else part.pairs + starts.get(name, 0)
            stages[name] = target_order(self.tagging.read(part.sentences), part.links or aligned, pairs).named(name)
        return stages

    @property
    def aligns(self) -> bool:
        return not all(text.links for text in self.texts.values())

    @property
    def learners(self) -> Sequence[str]:
        return LEARNERS if self.learner == "all" else [self.learner]

    @cached_property
    def models(self) -> dict[tuple[str, str], Stage]:
        tagging = source(self.tagging, "tags")
        if self.tagging.column == "induced":
            sentences = self.parts["training"].sentences
            # Punctuation is reordered too, and the reorderer sees words in lower case.
            text, corpus = self.tagging.read(sentences), Reading("induced", marks="").corpus(sentences)
            lowered = replace(corpus, vocabulary=text.vocabulary, words=text.words)
            tagging = with_classes(tagging, word_classes(seeded(lowered, self.seed), self.classes))
        training, models = seeded(self.examples["training"], self.seed), {}
        for learner, features in product(self.learners, FEATURES if self.features == "both" else [self.features]):
            model = pair_learner(training, self.examples["dev"], tagging, learner, features, self.epochs)
            models[learner, features] = model.named(f"{learner} with {features}")
        return models

    def goals(self) -> Sequence[Stage]:
        if not self.aligns:
            refuse_unused(self, ["jump_power"], "when all links are given")
        if self.tagging.column != "induced":
            refuse_unused(self, ["classes"], "when the source has tags; add --tags induced")
        if self.learner == "bayes":
            refuse_unused(self, ["epochs"], "with --learner bayes")
        return [
            apply_reorderer(model, self.examples["test"]).named(f"test {model.label}") for model in self.models.values()
        ]

    def warm_up(self) -> None:
        if self.aligns:
            alignment.load_kernels()
        if self.tagging.column == "induced":
            classes.load_kernels()
        kernels.load_learners(self.learners)

    def results(self, store: Store) -> Results:
        return reordering_results(self, store)
