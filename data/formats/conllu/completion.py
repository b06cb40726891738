"""What Universal Dependencies asks of every sentence, and other formats lack: an id, its text, and tags in UPOS."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from lateen.data.arrays import Ints, items_of, offsets_of, runs_of
from lateen.data.column import Column
from lateen.data.sentence import EMPTY, JOINED, TOKEN
from lateen.data.tags import tagsets
from lateen.data.treebank import Treebank

_ID = re.compile(rb"^#\s*sent_id\s*=\s*(\S+)", re.MULTILINE)
_OLD_ID = re.compile(rb"^# sent_id (?=[^\s=]+$)", re.MULTILINE)
_TEXT = re.compile(rb"^#\s*text\s*=", re.MULTILINE)
_COMMENTS = re.compile(rb"(?:#(?! lateen_).*\n)*")  # Lateen's own stay last.
_FEATURES = re.compile(r"([A-Z]\w*(\[\w+\])?=[A-Z0-9][\w,]*(\||$))+")
MULTIWORD = re.compile(r"^(\d+)-(\d+)\t([^\t]+).*\t(.*)$", re.MULTILINE)


def completed(treebank: Treebank, first: int = 1) -> Treebank:
    """A sentence with no id gets its number, counted from `first`. Nothing that the text has is changed."""
    frames = list(treebank.frames)
    unnamed, textless = _lacking(frames, _ID), _lacking(frames, _TEXT)
    taken = set(_ID.findall(b"".join(frames).replace(TOKEN, b""))) if unnamed else set()
    for number in unnamed:
        frames[number] = _with_id(frames[number], b"%d" % (first + number), taken)
    for number, surfaces in zip(textless, _surfaces(treebank, np.array(textless, int)), strict=True):
        cut = _COMMENTS.match(frame := frames[number]).end()  # type: ignore[union-attr]
        frames[number] = b"%b# text = %b\n%b" % (frame[:cut], _text(surfaces, frame).encode(), frame[cut:])
    return replace(_with_universal_tags(treebank, tagsets.tag_column(treebank, "upos")), frames=frames)


def _lacking(frames: list[bytes], line: re.Pattern[bytes]) -> list[int]:
    return [number for number, frame in enumerate(frames) if not line.search(frame)]


def with_upos(treebank: Treebank, tags: Column) -> Treebank:
    """A tag of another kind that stood in UPOS moves to XPOS, if there is room."""

    def retagged(word: str, tag: str) -> str:
        form, lemma, old, xpos, features = word.split("\t")
        is_foreign = xpos == EMPTY and old.upper() not in tagsets.UPOS
        return "\t".join([form, lemma, tag, old if is_foreign else xpos, features])

    return treebank.with_columns(words=Column.combined(retagged, treebank.column("words"), tags))


def with_valid_features(treebank: Treebank) -> Treebank:
    """Features that are not written as UD's move to MISC, as in `Feats=sg\\pnom`."""
    features = treebank.column("features")
    is_valid = features.test(lambda text: text == EMPTY or _FEATURES.fullmatch(text))
    if is_valid.all():
        return treebank

    def noted(misc: str, text: str) -> str:
        return f"{misc}|".removeprefix(f"{EMPTY}|") + "Feats=" + text.replace("|", "\\p")

    words, misc = treebank.column("words"), treebank.column("misc")
    without = words.map(lambda word: word.rpartition("\t")[0] + f"\t{EMPTY}")
    misc = misc.where(is_valid, Column.combined(noted, misc, features))
    return treebank.with_columns(words=words.where(is_valid, without), misc=misc)


def with_distinct_ids(treebank: Treebank) -> Treebank:
    """As when two files are joined: each later sentence with an earlier one's id gets `-2`, `-3` and so on."""
    seen: Counter[bytes] = Counter()

    def renamed(found: re.Match[bytes]) -> bytes:
        seen[found[1]] += 1
        return found[0] + (b"-%d" % seen[found[1]] if seen[found[1]] > 1 else b"")

    return replace(treebank, frames=[_ID.sub(renamed, frame, 1) for frame in treebank.frames])


def _with_universal_tags(treebank: Treebank, tags: Column) -> Treebank:
    """Formats with one column of tags are read into XPOS."""
    upos = treebank.column("upos")
    missing = upos.test(EMPTY.__eq__) & tags.test(tagsets.UPOS.__contains__)
    return with_upos(treebank, tags.where(missing, upos)) if missing.any() else treebank


def _with_id(frame: bytes, name: bytes, taken: set[bytes]) -> bytes:
    if _OLD_ID.search(frame):
        return _OLD_ID.sub(b"# sent_id = ", frame)
    while name in taken:
        name += b"b"
    text = _TEXT.search(frame)
    cut = text.start() if text else _COMMENTS.match(frame).end()  # type: ignore[union-attr]
    return b"%b# sent_id = %b\n%b" % (frame[:cut], name, frame[cut:])


def _surfaces(treebank: Treebank, sentences: Ints) -> Iterator[list[str]]:
    """For each of these sentences, its tokens' forms with the space after each."""
    tokens = items_of(treebank.offsets, sentences)
    forms, is_joined = treebank.column("forms").take(tokens), treebank.column("misc").take(tokens).test(_is_joined)
    spaced = Column([f"{form} " for form in forms.names], forms.numbers)
    return runs_of(forms.where(is_joined, spaced).strings(), offsets_of(treebank.lengths[sentences]))


def _text(surfaces: list[str], frame: bytes) -> str:
    """A multiword token is spelled as its own line has it."""
    for first, last, form, misc in MULTIWORD.findall(frame.replace(TOKEN, b"").decode()) if b"\t" in frame else ():
        surfaces[int(first) - 1 : int(last)] = [form + " " * (not _is_joined(misc))] + [""] * (int(last) - int(first))
    return "".join(surfaces).strip()


def _is_joined(misc: str) -> bool:
    return JOINED in misc.split("|")
