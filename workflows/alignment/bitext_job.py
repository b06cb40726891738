"""The options, the reading and the trees that jobs on a parallel text share."""

from functools import cached_property
from typing import Any

import numpy as np

from lateen.data.alignment import CONFIGURATIONS, MAX_ALIGNED, Bitext, alignable, read_bitext
from lateen.data.alignment.configurations import configurations_named
from lateen.data.corpus import Corpus
from lateen.data.errors import InputError
from lateen.data.reading import Reading
from lateen.data.treebank import Treebank
from lateen.workflows.alignment.networks import word_senses
from lateen.workflows.alignment.trees import SideTrees, induced_heads, parsed_heads
from lateen.workflows.corpus_job import ReadingJob
from lateen.workflows.grammar.priors import PRIOR_HELP, prior_for
from lateen.workflows.grammar.text import Text
from lateen.workflows.models import load_model
from lateen.workflows.stages import Stage, scope, source
from lateen.workflows.stages.options import number_option, text_option

SIDES = ("source", "target")
MODEL_HELP = "A grammar.npz or parser.npz for the {} sentences that have no tree. Default: induce a grammar."


class BitextJob(ReadingJob):
    source = text_option("", "The source side: treebank files, or tokenised text with a sentence a line.")
    target = text_option("", "Its translation, sentence for sentence.")
    source_model = text_option("", MODEL_HELP.format("source"))
    configurations = text_option(
        "all",
        f"all (the default), synchronous, or a comma list of {', '.join(CONFIGURATIONS)}; no-NAME leaves one out.",
    )
    jump_power = number_option(
        1.0, "Under 1, long moves cost the word aligner less; try 0.75 for distant word orders.", 0, 2
    )
    prior = text_option("auto", PRIOR_HELP)

    @cached_property
    def sides(self) -> dict[str, Treebank]:
        if not (self.source and self.target):
            raise InputError(f"{self.task_family} needs --source and --target, the two sides of a parallel text")
        files = self.input_files(self.source), self.input_files(self.target)
        return dict(zip(SIDES, read_bitext(*files, self.format, self.encoding), strict=True))

    @cached_property
    def kept(self) -> np.ndarray:
        """The numbers of the pairs that can be aligned."""
        return np.flatnonzero(alignable(*self.sides.values()))

    @cached_property
    def bitext(self) -> Stage:
        return source(Bitext.of(self.sides["source"], self.sides["target"], self.tags), "bitext")

    @cached_property
    def senses(self) -> Stage:
        return word_senses(self.bitext, self.jump_power)

    @cached_property
    def allowed(self) -> list[str]:
        return configurations_named(self.configurations)

    def trees_of(self, side: str, model: str) -> SideTrees:
        """The file's trees, and for the sentences that lack one, those of a model that is named or induced."""
        treebank = self.sides[side].take(self.kept)
        loaded = load_model(self.input_file(model)) if model else None

        def fill(lacking: Treebank) -> Stage:
            if loaded:
                return parsed_heads(loaded, lacking)
            reading = Reading.suited_to(treebank, self.tags, self.marks)
            return induced_heads(self.text_of(treebank, reading, reading.corpus(treebank)), reading, lacking)

        with scope(f"{side} trees"):
            return SideTrees.of(treebank, fill, "parsed" if model else "induced")

    def text_of(self, treebank: Treebank, reading: Reading, corpus: Corpus) -> Text:
        """Part of a side as a text to learn a grammar from, with the prior that suits its tags."""
        prior = prior_for(self.prior, treebank, reading, self.input_file)
        return Text.of(corpus, prior, self.seed, untagged=reading.tags == "induced")

    def pair_counts(self) -> dict[str, int]:
        shorter, longer = np.sort([np.diff(side.offsets) for side in self.sides.values()], axis=0)
        too_long = (shorter > 0) & (longer > MAX_ALIGNED)
        return {"pairs": len(shorter), "empty": int((shorter == 0).sum()), "too_long": int(too_long.sum())}


def input_lines(scores: dict[str, Any]) -> list[str]:
    """What a summary says of the trees, and of the pairs that lost something."""
    origins = [
        f"{side} " + ", ".join(f"{count:,} {origin}" for origin, count in counts.items() if count)
        for side, counts in scores["trees"].items()
    ]
    losses = {
        "empty": "Pairs with an empty side, which have no links",
        "too_long": f"Pairs with over {MAX_ALIGNED} tokens on a side, which have no links",
        "cycles": "Pairs with a cycle in a tree, whose syntax is not used",
        "impossible": "Pairs that these configurations cannot align",
    }
    lines = [f"Trees: {'; '.join(origins)}"] if origins else []
    return lines + [f"{text}: {scores[name]:,}" for name, text in losses.items() if scores.get(name)]
