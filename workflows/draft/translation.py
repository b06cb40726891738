"""The fork of `Draft`'s network that drafts a translation, aligns it with the text, and carries its analysis over."""

from typing import NamedTuple

import numpy as np

from lateen.data.alignment import Beliefs, Bitext, Side
from lateen.data.arrays import Ints, runs_of
from lateen.data.column import Column
from lateen.data.draft.donors import LABELS, NO_LABEL
from lateen.data.draft.glosses import glosses_of, meaning_of
from lateen.data.draft.inputs import Analysis
from lateen.data.draft.models import Drafter
from lateen.data.draft.opinions import Opinion
from lateen.data.draft.tokens import TAGS, Tokens
from lateen.data.draft.translations import Carried, Translation
from lateen.data.draft.weights import DonorWeights
from lateen.data.draft.working import WorkingText
from lateen.data.heads import NO_HEAD
from lateen.data.reading import Reading
from lateen.data.tags.lexicon import Lexicon
from lateen.data.treebank import Treebank
from lateen.kernels import draft
from lateen.workflows.alignment.networks import tree_links, word_senses
from lateen.workflows.draft import network
from lateen.workflows.draft.encoder import Pretrained
from lateen.workflows.stages import Stage, inline, join, scope, source

_TOKENS_TO_CALIBRATE = 3000


@inline
def tagged_bitext(words: list[Column], offsets: list[Ints], analyses: list[Analysis]) -> Bitext:
    sides = zip(words, offsets, analyses, strict=True)
    return Bitext(*(Side(own.names, own.numbers, list(TAGS), one.tags.astype(np.int32), at) for own, at, one in sides))


@inline
def heads_of(analysis: Analysis) -> Ints:
    return analysis.heads


@join
def carry_over(drafter: Drafter, tokens: Tokens, bitext: Bitext, analysis: Analysis, links: list[Beliefs]) -> Carried:
    """The translation's tags, arcs and labels, on the words that they are linked to."""
    return draft.carry_over(drafter, tokens, bitext, analysis, links)


@inline
def with_carried_tags(carried: Carried, lexicon: Lexicon) -> Lexicon:
    return carried.lexicon | dict(lexicon)


@inline
def carried_opinion(carried: Carried, offsets: Ints, places: Ints, is_informed: bool) -> Opinion:
    return draft.placed(carried.opinion, offsets, places, is_informed)


@join
def recalibrate(plain: Drafter, drafter: Drafter, sample: Tokens, opinion: Opinion) -> Drafter:
    """Expect little more of the draft than without the translation."""
    return draft.calibrated_like(plain, drafter, sample, opinion)


class Translated(NamedTuple):
    origin: str
    tokens: Tokens
    """The sentences of the text that have a translation."""
    plain: Stage
    """The drafter that knows nothing of it."""
    carried: Stage

    @classmethod
    def of(
        cls, translation: Translation, text: WorkingText, plain: Stage, weights: DonorWeights,
        pretrained: Pretrained | None, reads_glosses: bool,
    ) -> "Translated":  # fmt: skip
        """A glossed word is aligned by its gloss, which its translation often repeats."""
        chosen = np.flatnonzero(translation.treebank.lengths)
        chosen = chosen[network.sentences_to_learn(text.tokens.take(chosen))]
        ours, places = text.tokens.take(chosen).untagged(bool(text.is_begun.any())), text.tokens.tokens_of(chosen)
        with scope("translation"):
            theirs, analysis = _analysed(translation.treebank.take(chosen), weights, pretrained)
        tokens = source(ours, "translated text")
        known = source(np.full(len(places), NO_HEAD), "no heads"), source(np.full(len(places), NO_LABEL), "no labels")
        analyses = [analysis, network.mend(plain, tokens, *known).named("draft before aligning")]
        meanings = glosses_of(text.treebank).take(places).map(meaning_of)
        words = meanings.where(meanings.test(bool) & reads_glosses, ours.types).map(str)
        bitext = tagged_bitext([theirs.types, words], [theirs.offsets, ours.offsets], analyses)
        links = tree_links(bitext, word_senses(bitext), [heads_of(one) for one in analyses]).directions
        return cls(translation.origin, ours, plain, carry_over(plain, tokens, bitext, analysis, links))

    def opinion_on(self, drafted: Tokens, is_informed: bool) -> Stage:
        """On those of its sentences that are among the translated ones."""
        numbers = {words: number for number, words in enumerate(_sentences(self.tokens))}
        pieces = drafted.in_pieces()
        places = np.array([numbers.get(words, -1) for words in _sentences(pieces)])
        return carried_opinion(self.carried, pieces.offsets, places, is_informed)

    def recalibrated(self, drafter: Stage, learned: Tokens, is_informed: bool) -> Stage:
        sample = learned.in_pieces().sample(_TOKENS_TO_CALIBRATE)
        return recalibrate(self.plain, drafter, source(sample, "sample"), self.opinion_on(sample, is_informed))


def _analysed(side: Treebank, weights: DonorWeights, pretrained: Pretrained | None) -> tuple[Tokens, Stage]:
    """All that its file has is kept, even from a draft, and the rest is drafted."""
    universal = side.column("labels").map(lambda label: label.partition(":")[0])
    text = WorkingText(side.with_columns(labels=universal), np.zeros(len(side), bool))
    heads = text.heads if side.has_trees else np.full(len(text.heads), NO_HEAD)
    known = source(heads, "given heads"), source(text.labels(LABELS), "given labels")
    drafter = network.drafting(network.FirstPass.of(weights, text.tokens, {}), Reading("induced"))
    opinions: list[Stage] = []
    if pretrained and (heads == NO_HEAD).any():
        _, drafter, *opinions = pretrained.beside(drafter, text.tokens, text.tokens, drafter)
    return text.tokens, network.mend(drafter, source(text.tokens, "text"), *known, opinions)


def _sentences(tokens: Tokens) -> list[tuple[str, ...]]:
    return list(map(tuple, runs_of(tokens.forms.strings(), tokens.offsets)))
