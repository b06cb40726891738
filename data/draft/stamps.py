"""The comment by which a drafted sentence is told from one that a person has checked.

    # lateen_draft = 5d1c09a7; tokens; upos 1-4 7; head 2

The checksum is of the annotation, and not of MISC or the comments. After it stands what the person had given, by token,
and `tokens` if Lateen split the sentence. While the checksum holds, all else in the sentence is the draft's own.
"""

import re
import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lateen.data.arrays import Bools
from lateen.data.column import Column
from lateen.data.sentence import EMPTY, TOKEN
from lateen.data.treebank import Treebank, composed

FIELDS = ("lemma", "upos", "feats", "head", "deprel")
"""Those that a draft fills in."""

_NAME = b"lateen_draft"
_STAMP = re.compile(rb"^#[ \t]*%b[ \t]*=[ \t]*([0-9a-f]*)(.*)\n" % _NAME, re.MULTILINE)
_COMMENTS = re.compile(rb"(?:#.*\n)*")
_MULTIWORD = re.compile(rb"^\d+-\d+\t[^\t]*", re.MULTILINE)


class Unstamped(NamedTuple):
    treebank: Treebank
    """With only what people have given."""
    is_draft: Bools
    """Which sentences were drafts that nobody had edited."""
    split_by_lateen: Bools


def given_fields(treebank: Treebank) -> Bools:
    """[token, field]: which of FIELDS are filled in."""
    words = treebank.column("words")
    in_words = np.array([[field != EMPTY for field in word.split("\t")] for word in words.names]).reshape(-1, 5)
    tree = [treebank.column(name).test(EMPTY.__ne__) for name in ("heads", "labels")]
    return np.column_stack([in_words[:, [1, 2, 4]][words.numbers], *tree])


def stamped(drafted: Treebank, given: Bools, split_by_lateen: Bools) -> Treebank:
    """`given` is `given_fields` of the text before it was drafted."""
    frames, has_given = [], drafted.sentences_with(given.sum(1) > 0)
    for number, (frame, checksum) in enumerate(zip(drafted.frames, _checksums(drafted), strict=True)):
        notes = ["tokens"] if split_by_lateen[number] else []
        if has_given[number]:
            own = given[drafted.offsets[number] : drafted.offsets[number + 1]].T
            notes += [f"{name} {_ranges(flags)}" for name, flags in zip(FIELDS, own, strict=True) if flags.any()]
        frame = _STAMP.sub(b"", frame)
        cut = _COMMENTS.match(frame).end()  # type: ignore[union-attr]
        frames.append(b"%b# %b = %b\n%b" % (frame[:cut], _NAME, "; ".join([checksum, *notes]).encode(), frame[cut:]))
    return replace(drafted, frames=frames)


def unstamped(treebank: Treebank) -> Unstamped:
    """Erase whatever a draft supplied and nobody has touched since."""
    is_draft, split = np.zeros((2, len(treebank)), bool)
    if not any(_NAME in frame for frame in treebank.frames):
        return Unstamped(treebank, is_draft, split)
    kept, frames = np.ones((treebank.offsets[-1], len(FIELDS)), bool), list(treebank.frames)
    for number, checksum in enumerate(_checksums(treebank)):
        if (stamp := _STAMP.search(frames[number])) and stamp[1].decode() == checksum:
            own = kept[treebank.offsets[number] : treebank.offsets[number + 1]]
            own[:], is_draft[number], split[number] = False, True, b"tokens" in stamp[2]
            frames[number] = _STAMP.sub(b"", frames[number])
            for name, ranges in re.findall(rf"({'|'.join(FIELDS)}) ([-\d ]+)", stamp[2].decode()):
                for first, last in re.findall(r"(\d{1,9})-?(\d{0,9})", ranges):
                    own[int(first) - 1 : int(last or first), FIELDS.index(name)] = True
    return Unstamped(replace(with_only(treebank, kept), frames=frames), is_draft, split)


def with_only(treebank: Treebank, kept: Bools) -> Treebank:
    """Empty the FIELDS that are not kept, which is [token, field] or [field]."""
    kept = np.broadcast_to(kept, (treebank.offsets[-1], len(FIELDS)))

    def erase(word: str, flags: str) -> str:
        fields = word.split("\t")
        for place, flag in zip((1, 2, 4), flags, strict=True):
            fields[place] = fields[place] if flag == "1" else EMPTY
        return "\t".join(fields)

    flags, blank = Column([f"{n:03b}" for n in range(8)], kept[:, :3] @ [4, 2, 1]), Column.filled(EMPTY, len(kept))
    return treebank.with_columns(
        words=Column.combined(erase, treebank.column("words"), flags),
        heads=treebank.column("heads").where(kept[:, 3], blank),
        labels=treebank.column("labels").where(kept[:, 4], blank),
    )


def _checksums(treebank: Treebank) -> Iterator[str]:
    """Tools may sort features and normalise accents, which changes nothing."""

    def tidy(word: str) -> str:
        start, _, features = composed(word).rpartition("\t")
        return f"{start}\t{'|'.join(sorted(features.split('|')))}"

    words = treebank.column("words")
    columns = Column(list(map(tidy, words.names)), words.numbers), treebank.column("heads"), treebank.column("labels")
    for frame, (start, end) in zip(treebank.frames, pairwise(treebank.offsets.tolist()), strict=True):
        text = "\t".join(field for column in columns for field in column.strings(slice(start, end)))
        multiwords = _MULTIWORD.findall(frame.replace(TOKEN, b"")) if b"\t" in frame else []
        yield f"{zlib.crc32(b''.join([text.encode(), *multiwords])):08x}"


def _ranges(flags: Bools) -> str:
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2).tolist()
    return " ".join(f"{start + 1}-{end}" if end > start + 1 else str(end) for start, end in edges)
