"""Questions with candidate answers, and their file: a JSON object a line, with `id`, `question` and `candidates`."""

import json
from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np

from lateen.data.alignment.bitext import MAX_ALIGNED
from lateen.data.arrays import Bools, Ints, any_in, items_of, offsets_of, owners
from lateen.data.column import Column
from lateen.data.errors import InputError, excerpt
from lateen.data.formats import Files, paths_of
from lateen.data.formats.tokens import visible
from lateen.data.heads import rootless
from lateen.data.records import record
from lateen.data.text_files.lines import read_lines
from lateen.data.treebank import EMPTY, composed

UNJUDGED = -1
MAX_KINDS = 2000
"""Of tags, and of entity types. The model has a table of each against itself."""
_COLUMNS = ("words", "tags", "labels", "entities")


@record
class ParsedSentences:
    """Questions or candidate answers. All fields are [token], but `offsets` and `treeless`."""

    words: list[str]
    tags: list[str]
    labels: list[str]
    entities: list[str]
    heads: Ints
    offsets: Ints
    treeless: Bools
    """Which sentences had no heads, or a cycle. Every word of these is a root."""

    @classmethod
    def of(cls, sentences: Sequence[dict[str, Any]]) -> "ParsedSentences":
        def column(name: str, default: Any) -> list:
            return list(chain.from_iterable(one.get(name) or [default] * len(one["words"]) for one in sentences))

        offsets, heads = offsets_of([len(one["words"]) for one in sentences]), np.array(column("heads", -1), np.int32)
        treeless = any_in(offsets, (heads < 0) | rootless(heads, offsets))
        words, tags, labels, entities = (
            Column.of(column(name, EMPTY)).map(lambda text: composed(visible(text).strip())).strings()
            for name in _COLUMNS
        )
        return cls(words, tags, labels, entities, np.where(treeless[owners(offsets)], 0, heads), offsets, treeless)

    def tokens_of(self, sentences: Ints) -> tuple[Ints, Ints]:
        """The tokens of these sentences, and their new offsets."""
        offsets = offsets_of(np.diff(self.offsets)[sentences])
        return items_of(self.offsets, sentences), offsets

    def text(self, number: int) -> str:
        return " ".join(self.words[self.offsets[number] : self.offsets[number + 1]])


@record
class Questions:
    """It holds no judgements, so a ranker cannot see them."""

    ids: list[str]
    questions: ParsedSentences
    candidates: ParsedSentences
    offsets: Ints
    """Of each question's candidates."""


@record
class Ranker:
    """The counts of the model that generates a question from its answer."""

    names: dict[str, list[str]]
    """The words, stems, tags, labels, entity types and question words of the training text."""
    counts: dict[str, np.ndarray]
    lexical: bool


def read_questions(files: Files, encoding: str = "utf-8") -> tuple[Questions, Ints]:
    """The questions, and for each candidate 1 if it is correct, 0 if not, or UNJUDGED."""
    entries, paths = [], paths_of(files)
    seen: dict[str, set[str]] = {"tags": set(), "entities": set()}
    for path in paths:
        for number, line in read_lines(path, encoding):
            try:
                entries += [_checked(json.loads(line), seen)] if line.strip() else []
            except json.JSONDecodeError as error:
                raise InputError.at(path, number, f"expected a JSON object a line ({error.msg.lower()})") from None
            except (ValueError, RecursionError) as error:
                raise InputError.at(path, number, str(error)) from None
    candidates = [candidate for entry in entries for candidate in entry["candidates"]]
    if not candidates:
        raise InputError.at(paths[0], 1, "no question has a candidate")
    questions = Questions(
        [str(number if entry.get("id") is None else entry["id"]) for number, entry in enumerate(entries, 1)],
        ParsedSentences.of([entry["question"] for entry in entries]),
        ParsedSentences.of(candidates),
        offsets_of([len(entry["candidates"]) for entry in entries]),
    )
    return questions, np.array([UNJUDGED if one.get("correct") is None else one["correct"] for one in candidates], int)


def _checked(entry: Any, seen: dict[str, set[str]]) -> dict[str, Any]:
    if not isinstance(entry, dict) or "question" not in entry or not isinstance(entry.get("candidates"), list):
        raise ValueError("expected an object with a `question` and a list of `candidates`")
    try:
        json.dumps(entry, ensure_ascii=False).encode()
    except UnicodeEncodeError as error:
        raise ValueError(f"{error.object[error.start]!a} is only half of a character") from None
    for number, sentence in enumerate([entry["question"], *entry["candidates"]]):
        if cause := _fault(sentence):
            raise ValueError(f"{f'candidate {number}' if number else 'the question'}: {cause}")
        for name, kinds in seen.items():
            kinds.update(sentence.get(name) or ())
            if len(kinds) > MAX_KINDS:
                raise ValueError(f"over {MAX_KINDS:,} different `{name}` so far; expected types, such as NN or PERSON")
    return entry


def _is_head(head: Any, length: int) -> bool:
    """Tables and CoNLL readers leave a head as 2.0 or "2"."""
    if isinstance(head, str):
        return head.isascii() and head.isdecimal() and int(head) <= length
    return type(head) in (int, float) and head in range(length + 1)


def _fault(sentence: Any) -> str | None:
    if not isinstance(sentence, dict) or not isinstance(sentence.get("words"), list):
        return "expected an object with a list of `words`"
    length = len(sentence["words"])
    if not 0 < length <= MAX_ALIGNED:
        return f"{length:,} words; expected from 1 to {MAX_ALIGNED}"
    for name in (name for name in (*_COLUMNS, "heads") if sentence.get(name) is not None):
        column = sentence[name]
        if not isinstance(column, list) or len(column) != length:
            return f"`{name}` must be a list with an item for each of the {length} words"
        for head in column if name == "heads" else ():
            if not _is_head(head, length):
                return f"`heads` must be numbers from 0 to {length}; found {excerpt(json.dumps(head))}"
        if name != "heads" and not all(isinstance(text, str) for text in column):
            return f"`{name}` must be strings"
    return None if sentence.get("correct") in (None, True, False) else "`correct` must be true or false"
