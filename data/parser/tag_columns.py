"""Which columns of a treebank a parser reads as its tags, and writing predicted tags back."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from lateen.data.arrays import Bools
from lateen.data.heads import skip_marks
from lateen.data.parser.sentences import Column, LabelledTrees, Sentences
from lateen.data.records import record
from lateen.data.tags import tagsets
from lateen.data.tags.mismatch import compare_tags
from lateen.data.treebank import EMPTY, Treebank, composed

_MORPHOLOGY = ("Case=", "VerbForm=")
"""The features that bear most on attachment. More would leave the tagger too many tags to tell apart."""


@record
class TagColumns:
    """The columns that make up a parser's tags."""

    coarse: str
    """`upos`, `xpos`, or `induced` for a text without tags."""
    fine: bool = False
    """Whether XPOS is read beside UPOS."""
    morphology: bool = False

    @classmethod
    def suited_to(cls, treebank: Treebank, tags: str = "auto") -> "TagColumns":
        """What `--tags` means for a training text: `auto` reads all that most of its sentences have."""
        if tags != "auto":
            return cls(tags)
        upos, xpos, features = _filled(treebank).mean(axis=0) > 0.5
        if not upos:
            return cls("xpos" if xpos else "induced")
        return cls("upos", bool(xpos), bool(features) and _morphology(treebank).names != [EMPTY])

    def given(self, treebank: Treebank) -> Bools:
        """Which sentences have a tag on every word, and all these columns."""
        coarse, fine = self._parts(treebank)
        given = ~treebank.sentences_with(coarse.test(EMPTY.__eq__)) | (self.coarse == "induced")
        given &= treebank.sentences_with(fine.test(EMPTY.__ne__)) | (not self.fine)
        return given & (_filled(treebank)[:, 2] | (not self.morphology))

    def read(self, treebank: Treebank, trees: bool = False) -> Sentences:
        """The file's heads and labels are read only with `trees`. What hangs on punctuation moves up to a word."""
        morphology = _morphology(treebank) if self.morphology else Column.filled(EMPTY, treebank.offsets[-1])
        gold = LabelledTrees.unknown(treebank.offsets[-1])
        if trees:
            heads = skip_marks(treebank.heads, treebank.offsets, tagsets.punctuation(treebank))
            gold = LabelledTrees(heads.astype(np.int32), treebank.column("labels").map(str))
        return Sentences(
            treebank.column("forms").map(composed),
            Column.combined("{}\t{}\t{}".format, *self._parts(treebank), morphology),
            treebank.offsets,
            gold,
        )

    def _parts(self, treebank: Treebank) -> tuple[Column, Column]:
        """The coarse and the fine tags. Universal ones from a format with one tag column are only coarse."""
        nothing = Column.filled(EMPTY, treebank.offsets[-1])
        coarse = nothing if self.coarse == "induced" else tagsets.tag_column(treebank, self.coarse)
        if not self.fine:
            return coarse, nothing
        is_taken = treebank.sentences_with(coarse.test(EMPTY.__ne__)) & ~_filled(treebank)[:, 0]
        return coarse, nothing.where(np.repeat(is_taken, treebank.lengths), tagsets.tag_column(treebank, "xpos"))

    def check_tags(self, known: Sequence[str], treebank: Treebank, remedy: str) -> None:
        """`compare_tags` for each column, given a parser's tags."""
        for part, tags in enumerate(self._parts(treebank)):
            counts, ours = tags.counts(), sorted({tag.split("\t")[part] for tag in known} - {EMPTY})
            del counts[EMPTY]
            compare_tags(counts, ours, treebank, "parser", remedy)

    def erased(self, treebank: Treebank) -> Treebank:
        """The treebank without its tags or morphology."""
        words = treebank.column("words").map(lambda word: word.rsplit("\t", 3)[0] + "\t_\t_\t_")
        return treebank.with_columns(words=words)

    def filled_in(self, treebank: Treebank, tags: Column) -> Treebank:
        """The treebank with these tags wherever its UPOS or XPOS was empty."""

        def fill(word: str, tag: str) -> str:
            coarse, fine, _ = tag.split("\t")
            new = [EMPTY, EMPTY, *([coarse, fine] if self.coarse == "upos" else [EMPTY, coarse]), EMPTY]
            return "\t".join(ours if old == EMPTY else old for ours, old in zip(new, word.split("\t"), strict=True))

        upos, xpos = (EMPTY in treebank.column(name).names for name in ("upos", "xpos"))
        if (self.coarse == "upos" and upos) or (self._reads_xpos and xpos):
            return treebank.with_columns(words=Column.combined(fill, treebank.column("words"), tags))
        return treebank

    @property
    def _reads_xpos(self) -> bool:
        return self.coarse == "xpos" or self.fine


def _morphology(treebank: Treebank) -> Column:
    kept = cache(lambda field: "|".join(part for part in field.split("|") if part.startswith(_MORPHOLOGY)) or EMPTY)
    return treebank.column("features").map(kept)


def _filled(treebank: Treebank) -> Bools:
    """For each sentence, whether it has any UPOS, any XPOS, and any FEATS."""
    columns = map(treebank.column, ("upos", "xpos", "features"))
    return np.stack([treebank.sentences_with(column.test(EMPTY.__ne__)) for column in columns], axis=1)
