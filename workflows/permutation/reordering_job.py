"""The task that learns to put source sentences in the order of their translations."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

from lateen.data.alignment import MAX_ALIGNED, Bitext, Side, read_bitext, read_links
from lateen.data.alignment.bitext import alignable
from lateen.data.arrays import offsets_of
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
from lateen.workflows.permutation.reordering_report import PairSubset, Reordering, reordering_results
from lateen.workflows.reading_job import ENCODING_HELP
from lateen.workflows.stages import Job, Plan, Stage, input_files, source
from lateen.workflows.stages.options import choice_option, number_option, refuse_unused, text_option

PARTS = ("training", "dev", "test")
_MOST_HELD_OUT = 2000
_HELD_OUT = f"Default: a seeded tenth of the pairs, up to {_MOST_HELD_OUT:,}."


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
    encoding = text_option("utf-8", ENCODING_HELP)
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
        first, second = read_bitext(input_files(sides[0]), input_files(sides[1]), self.format, self.encoding)
        if not len(pairs := np.flatnonzero(alignable(first, second))):
            raise InputError(f"{sides[0]}: no pair has from 1 to {MAX_ALIGNED} tokens on each side")
        given = source(read_links(input_files(links), first, second), "links") if links else None
        return PairSubset(first, second, given, pairs)

    def plan(self) -> Plan:
        texts = {name: part for name, part in zip(PARTS, map(self._read, ("", "dev_", "test_")), strict=True) if part}
        parts = self._with_held_out(texts)
        sentences, aligns = parts["training"].sentences, not all(text.links for text in texts.values())
        column = Reading.suited_to(sentences, self.tags, marks="").tags
        if not aligns:
            refuse_unused(self, ["jump_power"], "when all links are given")
        if column != "induced":
            refuse_unused(self, ["classes"], "when the source has tags; add --tags induced")
        if self.learner == "bayes":
            refuse_unused(self, ["epochs"], "with --learner bayes")

        tagging = Tagging(column, Side.of(sentences, column).tag_names)
        examples = _examples(texts, parts, tagging, self.tags, self.jump_power)
        tags, models = _tags_or_classes(tagging, sentences, self.classes), {}
        learners = LEARNERS if self.learner == "all" else [self.learner]
        for learner, features in product(learners, FEATURES if self.features == "both" else [self.features]):
            model = pair_learner(examples["training"], examples["dev"], tags, learner, features, self.epochs)
            models[learner, features] = model.named(f"{learner} with {features}")
        goals = [apply_reorderer(model, examples["test"]).named(f"test {model.label}") for model in models.values()]
        run = Reordering(self.seed, column, self.jump_power if aligns else None, texts, parts, examples, models, goals)
        return Plan(goals, partial(reordering_results, run), partial(_load_kernels, run, learners))

    def _with_held_out(self, texts: dict[str, PairSubset]) -> dict[str, PairSubset]:
        """The parts that no option names are held out of the training pairs."""
        whole, missing = texts["training"], [name for name in PARTS if name not in texts]
        places = hold_out_tenths(len(whole.pairs), self.seed, len(missing), _MOST_HELD_OUT)
        left, *held_out = (whole.pairs[part] for part in places)
        parts = texts | {name: replace(whole, pairs=pairs) for name, pairs in zip(missing, held_out, strict=True)}
        left = left[whole.source.lengths[left] <= self.max_length]
        if not len(left):
            cause = f"no sentence of up to {self.max_length} tokens is left to learn from, besides dev and test"
            raise InputError(f"{self.source}: {cause}")
        return parts | {"training": replace(whole, pairs=left)}


def _examples(
    texts: dict[str, PairSubset], parts: dict[str, PairSubset], tagging: Tagging, tags: str, jump_power: float
) -> dict[str, Stage]:
    """Texts that lack links are aligned as one, since a small one could not be aligned alone."""
    sides = [Treebank.joined([getattr(text, side) for text in texts.values()]) for side in ("source", "target")]
    starts = dict(zip(texts, offsets_of([len(text.source) for text in texts.values()]), strict=False))
    all_linked = all(text.links for text in texts.values())
    aligned, stages = None if all_linked else word_links(Bitext.of(sides[0], sides[1], tags), jump_power), {}
    for name, part in parts.items():
        pairs = part.pairs if part.links else part.pairs + starts.get(name, 0)
        stages[name] = target_order(tagging.read(part.sentences), part.links or aligned, pairs).named(name)
    return stages


def _tags_or_classes(tagging: Tagging, sentences: Treebank, size: int) -> Stage:
    if tagging.column != "induced":
        return source(tagging, "tags")
    # Punctuation is reordered too, and the reorderer sees words in lower case.
    text, corpus = tagging.read(sentences), Reading("induced", marks="").corpus(sentences)
    lowered = replace(corpus, vocabulary=text.vocabulary, words=text.words)
    return with_classes(source(tagging, "tags"), word_classes(lowered, size))


def _load_kernels(run: Reordering, learners: Sequence[str]) -> None:
    if run.jump_power is not None:
        alignment.load_kernels()
    if run.tags == "induced":
        classes.load_kernels()
    kernels.load_learners(learners)
