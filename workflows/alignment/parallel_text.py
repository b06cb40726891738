"""A parallel text as it was read, and trees for its sides."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lateen.data.alignment import MAX_ALIGNED, Bitext, alignable, read_bitext
from lateen.data.alignment.slips import out_of_step
from lateen.data.arrays import Ints
from lateen.data.corpus import Corpus
from lateen.data.reading import Reading
from lateen.data.tags.tagsets import tag_column
from lateen.data.treebank import EMPTY, Treebank
from lateen.workflows.alignment.trees import SideTrees, induced_heads, parsed_heads
from lateen.workflows.grammar.priors import prior_for
from lateen.workflows.grammar.text import Text
from lateen.workflows.models import load_model
from lateen.workflows.reader import Reader
from lateen.workflows.stages import Stage, input_file, input_files, scope, source

SIDES = ("source", "target")


@dataclass(frozen=True)
class ParallelText:
    reader: Reader
    sides: dict[str, Treebank]
    kept: Ints
    """The numbers of the pairs that can be aligned."""
    bitext: Stage
    prior: str
    """The option, for any grammar that is induced from a side."""
    seed: int

    @classmethod
    def read(cls, reader: Reader, source_files: str, target_files: str, prior: str, seed: int) -> "ParallelText":
        sides = read_bitext(input_files(source_files), input_files(target_files), reader.format, reader.encoding)
        kept, bitext = np.flatnonzero(alignable(*sides)), source(Bitext.of(*sides, reader.tags), "bitext")
        return cls(reader, dict(zip(SIDES, sides, strict=True)), kept, bitext, prior, seed)

    @property
    def is_plain(self) -> bool:
        """Whether neither side has a tag or a tree."""
        return all(not side.has_trees and tag_column(side).names == [EMPTY] for side in self.sides.values())

    def trees_of(self, side: str, model: str) -> SideTrees:
        """The file's trees, and for the sentences that lack one, those of a model that is named or induced."""
        treebank = self.sides[side].take(self.kept)
        loaded = load_model(input_file(model)) if model else None

        def fill(lacking: Treebank) -> Stage:
            if loaded:
                return parsed_heads(loaded, lacking)
            reading = Reading.suited_to(treebank, self.reader.tags, self.reader.marks)
            return induced_heads(self.text_of(treebank, reading, reading.corpus(treebank)), reading, lacking)

        with scope(f"{side} trees"):
            return SideTrees.of(treebank, fill, "parsed" if model else "induced")

    def text_of(self, treebank: Treebank, reading: Reading, corpus: Corpus) -> Text:
        """Part of a side as a text to learn a grammar from, with the prior that suits its tags."""
        prior = prior_for(self.prior, treebank, reading)
        return Text.of(corpus, prior, self.seed, untagged=reading.tags == "induced")

    def pair_counts(self) -> dict[str, int]:
        shorter, longer = np.sort([side.lengths for side in self.sides.values()], axis=0)
        too_long = (shorter > 0) & (longer > MAX_ALIGNED)
        lost = {"empty": shorter == 0, "too_long": too_long, "out_of_step": out_of_step(*self.sides.values())}
        return {"pairs": len(shorter)} | {cause: int(pairs.sum()) for cause, pairs in lost.items()}


def input_lines(scores: dict[str, Any]) -> list[str]:
    """What a summary says of the trees, and of the pairs that lost something."""
    origins = [
        f"{side} " + ", ".join(f"{count:,} {origin}" for origin, count in counts.items() if count)
        for side, counts in scores["trees"].items()
    ]
    losses = {
        "empty": "Pairs with an empty side, which have no links",
        "too_long": f"Pairs with over {MAX_ALIGNED} tokens on a side, which have no links",
        "out_of_step": "Pairs that are out of step, which have no links",
        "cycles": "Pairs with a cycle in a tree, whose syntax is not used",
        "impossible": "Pairs that these configurations cannot align",
    }
    lines = [f"Trees: {'; '.join(origins)}"] if origins else []
    return lines + [f"{text}: {scores[name]:,}" for name, text in losses.items() if scores.get(name)]
