"""A text to be drafted, such as the file that a linguist works in: some sentences checked, some begun, some bare."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from lateen.data.arrays import Bools, Ints, owners
from lateen.data.column import Column
from lateen.data.draft.donors import LABELS, NO_LABEL
from lateen.data.draft.inputs import Analysis
from lateen.data.draft.morphology import Morphology
from lateen.data.draft.splitting import Splitting, split_from_running_text
from lateen.data.draft.stamps import FIELDS, given_fields, unstamped, with_only
from lateen.data.draft.tokens import NO_TAG, TAGS, Tokens
from lateen.data.errors import notify
from lateen.data.formats import conllu
from lateen.data.heads import NO_HEAD
from lateen.data.sentence import EMPTY, TOKEN
from lateen.data.text_files.lines import read_lines
from lateen.data.treebank import Treebank, composed


@dataclass(frozen=True)
class WorkingText:
    treebank: Treebank
    """With only what people have given, and accents in Unicode's NFC, as UD requires."""
    split_by_lateen: Bools
    marks: str | None = None
    reads_tags: bool = True

    @classmethod
    def of(cls, treebank: Treebank, marks: str | None = None, tags: bool = True, trees: bool = True) -> "WorkingText":
        """The text's own `tags` and `trees` may be hidden. Those that a grammar or a draft wrote always are."""
        text, is_draft, split = unstamped(treebank)
        labels = treebank.column("labels").counts().keys()
        if trees and "dep" in labels and labels <= {"root", "punct", "dep"} and not is_draft.any():
            notify(
                text.error(
                    0, "every label is root, punct or dep, so these trees are taken for a grammar's, and not kept"
                )
            )
            trees = False
        trees &= text.has_trees or not text.column("heads").test("0".__eq__).all()  # As some taggers write them.
        if not (tags and trees):
            text = with_only(text, np.array([tags, tags, tags, trees, trees]))
        text = _composed(text)
        return cls(text, split | split_from_running_text(text), marks, tags)

    def split_as(self, splitting: Splitting) -> "WorkingText":
        """Only the sentences that Lateen split, and that nobody has begun on."""
        if splitting.is_empty or not self.split_by_lateen.any():
            return self
        bare = ~self.treebank.sentences_with(self.given.sum(1) > 0)
        return replace(self, treebank=splitting.applied(self.treebank, self.split_by_lateen & bare))

    @cached_property
    def tokens(self) -> Tokens:
        return Tokens.of(self.treebank, self.reads_tags, self.marks)

    @cached_property
    def heads(self) -> Ints:
        """The given heads, or NO_HEAD."""
        heads = np.where(self.treebank.column("labels").test("root".__eq__), 0, NO_HEAD)
        return np.where(self.treebank.heads == NO_HEAD, heads, self.treebank.heads).astype(np.int32)

    @cached_property
    def is_begun(self) -> Bools:
        """Which sentences have any head."""
        return self.treebank.sentences_with(self.heads != NO_HEAD)

    @cached_property
    def is_checked(self) -> Bools:
        """Which sentences have a tag, a head and a label for every token."""
        has = dict(zip(FIELDS, given_fields(self.treebank).T, strict=True))
        has_tag = has["upos"] | (self.tokens.tags != NO_TAG)
        return ~self.treebank.sentences_with(~(has_tag & has["head"] & has["deprel"]))

    @cached_property
    def label_names(self) -> list[str]:
        """UD's labels, and then the text's own."""
        return [*LABELS, *sorted(self.treebank.column("labels").counts().keys() - {EMPTY, *LABELS})]

    def labels(self, names: Sequence[str]) -> Ints:
        column, numbers = self.treebank.column("labels"), {name: number for number, name in enumerate(names)}
        return np.array([numbers.get(name, NO_LABEL) for name in column.names], np.int16)[column.numbers]

    @cached_property
    def given(self) -> Bools:
        """[token, field], as a stamp records it."""
        given = given_fields(self.treebank)
        given[:, FIELDS.index("upos")] = self.tokens.tags != NO_TAG
        return given

    @property
    def words(self) -> Column:
        """The forms, less the marks."""
        return self.tokens.forms.take(~self.tokens.is_mark)

    def refuse_unusable(self) -> None:
        """A text with no words, or an unfinished sentence with two roots, one of which a draft would undo."""
        if self.tokens.is_mark.all():
            raise self.treebank.error(0, "the corpus has no words, only punctuation")
        roots = np.flatnonzero((self.heads == 0) & ~np.repeat(self.is_checked, self.treebank.lengths))
        for token in roots[1:][np.diff(owners(self.treebank.offsets)[roots]) == 0][:1]:
            raise self.treebank.error(token, "a second root; a sentence has only one")

    def drafted(self, analysis: Analysis, labels: Sequence[str], morphology: Morphology) -> Treebank:
        text = conllu.with_upos(self.treebank, Column(list(TAGS), analysis.tags))
        text = conllu.with_valid_features(morphology.filled_in(text))
        return conllu.with_trees(text, analysis.heads, Column(list(labels), analysis.labels))

    def checked_as_written(self, encoding: str) -> dict[int, bytes]:
        """Each checked sentence by its number, as its file has it, if that is in ten columns."""
        text = self.treebank
        blocks: dict[tuple[str, int], bytes] = {}
        for name in text.files.take(self.is_checked).names:
            blocks |= {(name, row): block for rows, block in _blocks(Path(name), encoding) for row in rows}
        places = {
            one: (text.files[one], int(text.first_lines[one])) for one in np.flatnonzero(self.is_checked).tolist()
        }
        return {one: blocks[place] for one, place in places.items() if place in blocks}


def written(drafted: Treebank, originals: dict[int, bytes]) -> bytes:
    """In CoNLL-U, with these sentences as they were, enhanced graph and all."""
    texts = conllu.write(drafted).split(b"\n\n")[:-1]
    return b"".join(originals.get(number, text + b"\n\n") for number, text in enumerate(texts))


def _composed(treebank: Treebank) -> Treebank:
    frames = [
        TOKEN.join(composed(part.decode()).encode() if part else part for part in frame.split(TOKEN))
        for frame in treebank.frames
    ]
    columns = {name: treebank.column(name).map(composed) for name in ("words", "misc")}
    return replace(treebank.with_columns(**columns), frames=frames)


def _blocks(path: Path, encoding: str) -> Iterator[tuple[list[int], bytes]]:
    """Each sentence of a file in ten columns: the numbers of its rows, and its text with the comments above."""
    rows: list[int] = []
    lines: list[str] = []
    for number, line in [*read_lines(path, encoding), (0, "")]:
        if line.strip():
            lines.append(line)
            rows += [number] * (line.count("\t") >= 9 and not line.startswith("#"))
        elif rows:
            yield rows, "\n".join([*lines, "", ""]).encode()
            rows, lines = [], []
