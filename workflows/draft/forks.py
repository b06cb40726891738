"""Joining to `Draft`'s network whatever else the user has: glosses, a translation, an encoder."""

from typing import Any, NamedTuple

from lateen.data.draft.glosses import glossed_lexicon
from lateen.data.draft.tokens import Tokens
from lateen.data.draft.translations import Translation
from lateen.data.draft.weights import DonorWeights
from lateen.data.draft.working import WorkingText
from lateen.data.errors import counted
from lateen.data.reading import Reading
from lateen.data.tags.lexicon import Lexicon
from lateen.workflows.draft import network
from lateen.workflows.draft.encoder import Encoded, Pretrained
from lateen.workflows.draft.translation import Translated, with_carried_tags
from lateen.workflows.stages import Stage, Store, scope


class Forks(NamedTuple):
    first: network.FirstPass
    """With the tags that glosses and a translation give to words."""
    glossed: int
    """How many words the glosses give tags to."""
    translated: Translated | None
    pretrained: Pretrained | None
    encoded: Encoded | None = None

    @classmethod
    def of(
        cls, text: WorkingText, learned: Tokens, weights: DonorWeights, lexicon: Lexicon, reads_glosses: bool,
        translation: Translation | None, pretrained: Pretrained | None,
    ) -> "Forks":  # fmt: skip
        """The user's own lexicon outranks glosses, and they outrank a translation."""
        glossed = glossed_lexicon(text.treebank, text.reads_tags) if reads_glosses else {}
        entries = glossed | dict(lexicon)
        first = network.FirstPass.of(weights, learned, entries)
        if not translation:
            return cls(first, len(glossed), None, pretrained)
        with scope("without the translation"):
            # Tags of checked sentences would reach the lexicon, and so the folds that they are hidden from.
            unchecked = learned.untagged(bool(text.is_begun.any()))
            plain = network.drafting(network.FirstPass.of(weights, unchecked, entries), Reading("induced"))
        translated = Translated.of(translation, text, plain, weights, pretrained, reads_glosses)
        listed = with_carried_tags(translated.carried, first.lexicon)
        guesses = network.guess_tags(first.weights, first.tokens, first.statistics, listed)
        return cls(first._replace(lexicon=listed, guesses=guesses), len(glossed), translated, pretrained)

    def joined(
        self, drafter: Stage, learned: Tokens, drafted: Tokens, is_tagged: bool, is_tuned: bool
    ) -> tuple["Forks", Stage, list[Stage]]:
        """These forks, the drafter with its encoder, and their opinions on the text that is `drafted`.

        A drafter that `is_tuned` has been calibrated on checked sentences already.
        """
        learned, opinions, rival = learned.untagged(not is_tagged), [], drafter
        if self.translated:
            opinions.append(self.translated.opinion_on(drafted, is_tagged or is_tuned))
            if not is_tuned:
                drafter, rival = self.translated.recalibrated(drafter, learned, is_tagged), self.translated.plain
        if not self.pretrained:
            return self, drafter, opinions
        encoded = self.pretrained.beside(drafter, learned, drafted, rival)
        return self._replace(encoded=encoded), encoded.drafter, [*opinions, encoded.opinion]

    def scores(self, store: Store) -> dict[str, Any]:
        found: dict[str, Any] = {"glossed_entries": self.glossed} if self.glossed else {}
        if self.translated:
            carried = store.value(self.translated.carried)
            found["translation"] = {
                "from": self.translated.origin,
                "sentences": len(self.translated.tokens),
                "linked": 100 * carried.linked,
                "entries": len(carried.lexicon),
            }
        if self.encoded:
            fork = store.value(self.encoded.fork)
            alone, without = (100 * share for share in fork.expected)
            found["encoder"] = {"name": fork.encoder.name, "share": fork.share, "alone": alone, "without": without}
        return found


def about_forks(scores: dict[str, Any]) -> list[str]:
    """A line of the summary for each."""
    lines = [f"Glosses gave tags to {counted(entries, 'word')}"] if (entries := scores.get("glossed_entries")) else []
    if found := scores.get("translation"):
        lines.append(
            f"The translation in {found['from']} covers {counted(found['sentences'], 'sentence')}, is firmly linked "
            f"to {found['linked']:.0f}% of their words, and gave tags to {counted(found['entries'], 'word')}"
        )
    if found := scores.get("encoder"):
        verdict = f"has {found['share']:.0%} of the say" if found["share"] else "was not used"
        lines.append(
            f"The encoder {found['name']} {verdict}: alone, it should find {found['alone']:.0f}% of the heads, "
            f"and the draft without it {found['without']:.0f}%"
        )
    return lines
