"""What Universal Dependencies asks of every sentence, and other formats lack: an id, its text, and tags in UPOS."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

from lateen.data import tagsets
from lateen.data.column import Column
from lateen.data.sentence import EMPTY, TOKEN
from lateen.data.treebank import Treebank

JOINED = "SpaceAfter=No"
_ID = re.compile(rb"^#\s*sent_id\s*=\s*(\S+)", re.MULTILINE)
_OLD_ID = re.compile(rb"^# sent_id (?=[^\s=]+$)", re.MULTILINE)
_TEXT = re.compile(rb"^#\s*text\s*=", re.MULTILINE)
_COMMENTS = re.compile(rb"(?:#(?! lateen_).*\n)*")  # Lateen's own stay last.
_FEATURES = re.compile(r"([A-Z]\w*(\[\w+\])?=[A-Z0-9][\w,]*(\||$))+")
_RANGE = re.compile(r"^(\d+)-(\d+)\t([^\t]+).*\t(.*)$", re.MULTILINE)


def completed(treebank: Treebank, first: int = 1) -> Treebank:
    """A sentence with no id gets its number, counted from `first`. Nothing that the text has is changed."""
    taken = set(_ID.findall(b"".join(treebank.frames).replace(TOKEN, b"")))
    frames, surfaces = [], None
    for number, (frame, ends) in enumerate(zip(treebank.frames, pairwise(treebank.offsets.tolist()), strict=True)):
        if not _ID.search(frame):
            frame = _with_id(frame, b"%d" % (first + number), taken)
        if not _TEXT.search(frame):
            surfaces = surfaces or _surfaces(treebank)
            cut = _COMMENTS.match(frame).end()  # type: ignore[union-attr]
            frame = b"%b# text = %b\n%b" % (frame[:cut], _text(surfaces[slice(*ends)], frame).encode(), frame[cut:])
        frames.append(frame)
    return _with_universal_tags(replace(treebank, frames=frames), tagsets.tag_column(treebank, "upos"))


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


def _surfaces(treebank: Treebank) -> list[str]:
    """Each token's form, with the space after it."""
    spaced = treebank.column("forms").map("{} ".format)
    return treebank.column("forms").where(treebank.column("misc").test(_is_joined), spaced).strings()


def _text(surfaces: list[str], frame: bytes) -> str:
    """A multiword token is spelled as its own line has it."""
    for first, last, form, misc in _RANGE.findall(frame.replace(TOKEN, b"").decode()) if b"\t" in frame else ():
        surfaces[int(first) - 1 : int(last)] = [form + " " * (not _is_joined(misc))] + [""] * (int(last) - int(first))
    return "".join(surfaces).strip()


def _is_joined(misc: str) -> bool:
    return JOINED in misc.split("|")
