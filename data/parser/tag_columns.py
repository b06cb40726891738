"""Which columns of a treebank a parser reads as its tags, and writing predicted tags back."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from lateen.data import tagsets
from lateen.data.arrays import Bools
from lateen.data.errors import excerpt
from lateen.data.parser.sentences import Column, LabelledTrees, Sentences
from lateen.data.reading import skip_marks
from lateen.data.records import record
from lateen.data.treebank import EMPTY, Sentence, Treebank, composed

_MORPHOLOGY = ("Case=", "VerbForm=")
"""The features that bear most on attachment. More would leave the tagger too many tags to tell apart."""


@record
class TagColumns:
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
        return cls("upos", bool(xpos), bool(features) and any(tag != EMPTY for tag in _morphology(treebank)))

    def given(self, treebank: Treebank) -> Bools:
        """Which sentences have all these columns."""
        needed = [self.coarse == "upos", self._reads_xpos, self.morphology]
        return np.asarray(_filled(treebank)[:, needed].all(axis=1))

    def read(self, treebank: Treebank, trees: bool = False) -> Sentences:
        """The file's heads and labels are read only with `trees`. What hangs on punctuation moves up to a word."""
        nothing = [EMPTY] * len(treebank.forms)
        parts = (
            nothing if self.coarse == "induced" else tagsets.tag_column(treebank, self.coarse),
            tagsets.tag_column(treebank, "xpos") if self.fine else nothing,
            _morphology(treebank) if self.morphology else nothing,
        )
        gold = LabelledTrees.unknown(len(nothing))
        if trees:
            heads = skip_marks(treebank.heads, treebank.offsets, tagsets.punctuation(treebank))
            gold = LabelledTrees(heads.astype(np.int32), Column.of(treebank.labels))
        return Sentences(
            Column.of(treebank.forms).map(composed),
            Column.of(list(map("\t".join, zip(*parts, strict=True)))),
            treebank.offsets,
            gold,
        )

    def check_tags(self, known: Sequence[str], treebank: Treebank, remedy: str) -> None:
        """Refuse a text whose tags are mostly not among the `known` ones, unless it is too short to tell."""
        for part, column in enumerate([self.coarse] * (self.coarse != "induced") + ["xpos"] * self.fine):
            tags, ours = tagsets.tag_column(treebank, column), {tag.split("\t")[part] for tag in known} | {EMPTY}
            foreign = [tag for tag in tags if tag not in ours]
            if len(foreign) > max(2, (len(tags) - tags.count(EMPTY)) / 2):
                cause = (
                    f"most {column.upper()} tags here, such as {excerpt(foreign[0])}, are not the parser's; {remedy}"
                )
                raise treebank.error(tags.index(foreign[0]), cause)

    def erased(self, treebank: Treebank) -> Treebank:
        """The treebank without its tags or morphology."""
        return _rewritten(treebank, lambda _: [EMPTY] * 3)

    def filled_in(self, treebank: Treebank, tags: Column) -> Treebank:
        """The treebank with these tags wherever its UPOS or XPOS was empty."""
        strings = iter(tags.strings())

        def fill(old: list[str]) -> list[str]:
            coarse, fine, _ = next(strings).split("\t")
            new = [coarse, fine, EMPTY] if self.coarse == "upos" else [EMPTY, coarse, EMPTY]
            return [ours if theirs == EMPTY else theirs for ours, theirs in zip(new, old, strict=True)]

        lacking = (self.coarse == "upos" and EMPTY in treebank.upos) or (self._reads_xpos and EMPTY in treebank.xpos)
        return _rewritten(treebank, fill) if lacking else treebank

    @property
    def _reads_xpos(self) -> bool:
        return self.coarse == "xpos" or self.fine


def _rewritten(treebank: Treebank, change: Callable[[list[str]], list[str]]) -> Treebank:
    """The treebank with each token's UPOS, XPOS and FEATS changed."""
    sentences = []
    for sentence in treebank.sentences:
        lines = [line.split("\t") for line in sentence.lines]
        rows = [row for row in lines if row[0].isdecimal()]
        for row in rows:
            row[3:6] = change(row[3:6])
        upos, xpos = [row[3] for row in rows], [row[4] for row in rows]
        sentences.append(replace(sentence, lines=list(map("\t".join, lines)), upos=upos, xpos=xpos))
    return Treebank(sentences)


def _features(sentence: Sentence) -> Iterator[str]:
    rows = (line.split("\t", 6) for line in sentence.lines)
    return (row[5] for row in rows if row[0].isdecimal())


def _morphology(treebank: Treebank) -> list[str]:
    kept = cache(lambda field: "|".join(part for part in field.split("|") if part.startswith(_MORPHOLOGY)) or EMPTY)
    return [kept(field) for sentence in treebank.sentences for field in _features(sentence)]


def _filled(treebank: Treebank) -> Bools:
    """For each sentence, whether it has any UPOS, any XPOS, and any FEATS."""
    columns = ((sentence.upos, sentence.xpos, _features(sentence)) for sentence in treebank.sentences)
    return np.array([[any(value != EMPTY for value in column) for column in three] for three in columns])
