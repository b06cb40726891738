r"""Interlinear glossed text in backslash tiers, as Toolbox and FLEx export it.

\ref story.001
\tx  Dogs     barked.
\mb  dog -s   bark -ed
\ge  dog -PL  bark -PST
\ps  n   -sfx v    -sfx
\ft  The dogs barked.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import regex

from lateen.data.errors import InputError, counted, notify
from lateen.data.formats.tokens import visible
from lateen.data.sentence import EMPTY, JOINED, Sentence
from lateen.data.text_files.lines import Line

_MARKERS = {
    "text": "t tx txt text",
    "MSeg": "m mb mph mr morph",
    "Gloss": "g ge gl gls gloss",
    "tag": "p ps pos",
    "translation": "l f ft fte tr trans free",
    "sent_id": "ref",
}
_TIERS = {marker: tier for tier, markers in _MARKERS.items() for marker in markers.split()}
_BY_WORD = ("MSeg", "Gloss", "tag")
_FIELD = re.compile(r"\s*\\([^\s\\]+)(?:\s|$)")
_MARK = r"[\p{P}--['’=*\-]]"  # Those are letters in many spellings, or the glosser's own signs.
_CHUNK = regex.compile(rf"({_MARK}*)(.*?)({_MARK}*)", regex.V1)
_ONE_MARK = regex.compile(r"\.+|.")
_AT_A_BOUNDARY = re.compile(r"(?<=[-=~])\s+|\s+(?=[-=~])")
_LINES_NAMED = 5


class _Field(NamedTuple):
    line: int
    marker: str
    text: str
    column: int
    """At which the text begins."""

    @property
    def tier(self) -> str:
        """A marker may name its language too, as in `\\ge_en`."""
        return _TIERS.get(re.split("[_-]", self.marker.lower())[0], "")


def is_interlinear(lines: list[str]) -> bool:
    """Whether there is a tier of text, and nearly half the lines have markers, as they do not in TeX."""
    fields = [_Field(0, found[1], "", 0) for line in lines if (found := _FIELD.match(line))]
    return len(fields) > 0.4 * len(lines) and any(field.tier == "text" for field in fields)


def read(path: Path, lines: Iterable[Line]) -> Iterator[Sentence]:
    """A tier that does not line up with its text is kept as a comment, and told of."""
    faults: list[_Field] = []
    for record in _records(_fields(lines)):
        yield _sentence(path, record, faults)
    if faults:
        others = ", ".join(str(field.line) for field in faults[1:_LINES_NAMED]) + ", ..." * (len(faults) > _LINES_NAMED)
        more = f"; likewise {counted(len(faults) - 1, 'other tier')}, at {others}" if others else ""
        cause = f"\\{faults[0].marker} does not line up with the words of its text, and is kept only as a comment"
        notify(InputError.at(path, faults[0].line, cause + more))


def _fields(lines: Iterable[Line]) -> Iterator[_Field]:
    """A line with no marker goes on from the one above."""
    field = None
    for number, line in lines:
        line = visible(line.expandtabs()).rstrip()
        if found := _FIELD.match(line):
            yield from [field] if field else []
            field = _Field(number, found[1], line[found.end() :], found.end())
        elif field and line:
            field = field._replace(text=f"{field.text} {line.strip()}")
    yield from [field] if field else []


def _records(fields: Iterable[_Field]) -> Iterator[list[_Field]]:
    """Under a `\\ref`, a long sentence may be wrapped: its tiers repeat, until its translation."""
    record: list[_Field] = []
    for field in fields:
        if field.marker.startswith("_") or not (field.text.strip() or field.tier == "sent_id"):
            continue
        tiers = [one.tier for one in record]
        if "text" in tiers:
            is_wrapped = "sent_id" in tiers and "translation" not in tiers[tiers.index("text") :]
            if field.tier == "sent_id" or field.marker == "id" or (field.tier == "text" and not is_wrapped):
                yield record
                record = []
        record.append(field)
    yield from [record] if any(one.tier == "text" for one in record) else []


def _sentence(path: Path, record: list[_Field], faults: list[_Field]) -> Sentence:
    bundles: list[tuple[_Field, dict[str, list[str]]]] = []
    comments: dict[str, str] = {}
    for field in record:
        if field.tier == "text":
            bundles.append((field, {}))
            continue
        if field.tier in _BY_WORD and bundles and field.tier not in bundles[-1][1]:
            if cells := _cells(bundles[-1][0], field):
                bundles[-1][1][field.tier] = cells
                continue
            faults.append(field)
        is_named = field.tier in ("sent_id", "translation") and field.tier not in comments
        name, words = field.tier if is_named else f"tier_{field.marker}", field.text.split()
        comments[name] = ("_" if name == "sent_id" else " ").join([*comments.get(name, "").split(), *words])
    tokens = [
        (text.line, *token)
        for text, tiers in bundles
        for place, chunk in enumerate(text.text.split())
        for token in _tokens(chunk, {tier: cells[place] for tier, cells in tiers.items()})
    ]
    numbers, forms, tags, misc = zip(*tokens, strict=True)
    sentence = Sentence.of(path, numbers, forms, tags, misc=misc)
    said = {"sent_id": comments.pop("sent_id", "").replace("/", "_")}
    said |= {"text": " ".join(word for text, _ in bundles for word in text.text.split()), **comments}
    frame = "".join(f"# {name} = {text}\n" for name, text in said.items() if text)
    return replace(sentence, frame=frame.encode() + sentence.frame)


def _cells(text: _Field, tier: _Field) -> list[str]:
    """What a tier has under each run of the text, or nothing if that cannot be told. Marks need nothing under them."""
    is_word = [any(map(str.isalnum, chunk)) for chunk in text.text.split()]
    for cells in _by_columns(text, tier), _AT_A_BOUNDARY.sub("", tier.text).split(), tier.text.split():
        if len(cells) == len(is_word) and all(_may_stand_under(*pair) for pair in zip(cells, is_word, strict=True)):
            return cells
        for own in cells, [cell for cell in cells if _may_stand_under(cell, True)]:
            if own and len(own) == sum(is_word) and all(_may_stand_under(cell, True) for cell in own):
                waiting = iter(own)
                return [next(waiting) if flag else "" for flag in is_word]
    return []


def _may_stand_under(cell: str, is_word: bool) -> bool:
    """An affix alone is no word's analysis. Stars and question marks are for what the glosser did not know."""
    return not is_word or not cell or (cell[0] != "-" and (any(map(str.isalnum, cell)) or cell[-1] in "*?"))


def _by_columns(text: _Field, tier: _Field) -> list[str]:
    """Toolbox pads the tiers so that each word's cells begin in one column, which it may count in bytes."""
    for codec, width in ("utf-32-le", 4), ("utf-8", 1):
        for keeps_marker in False, True:
            above, below = (" " * one.column * keeps_marker + one.text for one in (text, tier))
            starts, under = (
                {len(line[: run.start()].encode(codec)) // width: run.start() for run in re.finditer(r"\S+", line)}
                for line in (above, below)
            )
            if "  " in text.text.strip() + tier.text.strip() and starts.keys() <= under.keys():
                cuts = [0, *(under[start] for start in list(starts)[1:]), len(below)]
                return [".".join(_AT_A_BOUNDARY.sub("", below[start:end]).split()) for start, end in pairwise(cuts)]
    return []


def _tokens(chunk: str, cells: dict[str, str]) -> Iterator[tuple[str, str, str]]:
    """The form, XPOS and MISC of a word, and of the marks at its ends."""
    before, word, after = _CHUNK.fullmatch(chunk).groups()  # type: ignore[union-attr]
    forms = [*_ONE_MARK.findall(before), *filter(None, [word]), *_ONE_MARK.findall(after)]
    own = {tier: cell.removeprefix(before).removesuffix(after) or cell for tier, cell in cells.items() if cell}
    for place, form in enumerate(forms, 1):
        notes = [f"{name}=" + own[name].replace("|", "\\p") for name in ("Gloss", "MSeg") if name in own]
        misc = notes * (form == word) + [JOINED] * (place < len(forms))
        tag = own.get("tag", EMPTY) if form == word else "PUNCT" if "tag" in cells else EMPTY
        yield form, tag, "|".join(misc) or EMPTY
