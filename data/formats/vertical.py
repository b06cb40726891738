"""The vertical format of CWB and Sketch Engine: a token a line, among lines of markup such as `<s>`."""

import html
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from lateen.data.errors import InputError, counted
from lateen.data.formats.tokens import visible
from lateen.data.sentence import EMPTY, JOINED, Sentence, check_length
from lateen.data.tags.tagsets import is_familiar
from lateen.data.text_files.lines import Line

MARKUP = re.compile(r"</?(?P<name>[A-Za-z_][\w.:-]*)(\s[^<>]*)?/?>|<[!?].*>")
SENTENCE_ELEMENTS = ("s", "sentence")

Token = tuple[int, list[str], bool]
"""A line's number, its fields, and whether no space comes before it."""

_ENTITY = re.compile(r"&#?\w+;")
_GLUE = "g"
_SENTENCES_TO_JUDGE = 100


def read(path: Path, lines: Iterable[Line]) -> Iterator[Sentence]:
    sentences = _sentences(path, lines)
    start = list(islice(sentences, _SENTENCES_TO_JUDGE))
    column = _tag_column(path, list(chain.from_iterable(start))) if start else 0
    for tokens in chain(start, sentences):
        for number, fields, _ in tokens:
            if len(fields) <= column:
                raise InputError.at(path, number, f"expected a tag in column {column + 1}, as on the other lines")
        forms = [
            _ENTITY.sub(lambda entity: html.unescape(entity[0]).strip() or entity[0], fields[0])
            for _, fields, _ in tokens
        ]
        tags = [fields[column] or EMPTY for _, fields, _ in tokens] if column else []
        misc = [JOINED if is_glued else EMPTY for _, _, is_glued in tokens[1:]] + [EMPTY]
        yield Sentence.of(path, [number for number, _, _ in tokens], forms, tags, misc=misc)


def _sentences(path: Path, lines: Iterable[Line]) -> Iterator[list[Token]]:
    tokens: list[Token] = []
    is_glued = False
    for number, line in chain(lines, [(0, "</s>")]):
        fields = [visible(field).strip() for field in line.strip().split("\t")]
        if markup := MARKUP.fullmatch(line.strip()):
            name = (markup["name"] or "").lower()
            is_glued |= name == _GLUE
            if tokens and name in (*SENTENCE_ELEMENTS, "p", "doc", "text"):
                yield tokens
                tokens = []
        elif fields[0]:
            tokens.append((number, fields, is_glued))
            check_length(path, tokens[0][0], len(tokens))
            is_glued = False


def _tag_column(path: Path, tokens: list[Token]) -> int:
    """Or 0 for none. The columns have no names and no fixed order, but a lemma begins like its word."""
    columns = list(zip(*[fields for _, fields, _ in tokens if len(fields) > 1], strict=False))

    def is_mostly(passes: Iterable[bool]) -> bool:
        return 2 * sum(passes) > len(tokens)

    candidates = [
        number
        for number, column in enumerate(columns[1:], 1)
        if is_mostly(field[:1].lower() != word[:1].lower() for field, word in zip(column, columns[0], strict=True))
    ]
    familiar = [number for number in candidates if is_mostly(map(is_familiar, columns[number]))]
    if len(candidates) > 1 and not familiar:
        cause = f"any of {counted(len(candidates), 'column')} could hold the tags; keep only word and tag"
        raise InputError.at(path, tokens[0][0], cause)
    return (familiar or candidates or [0])[0]
