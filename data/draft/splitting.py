"""How the checked sentences split text into words, and splitting others likewise."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import field, replace
from itertools import accumulate, pairwise
from typing import NamedTuple, TypeVar

import numpy as np
import regex

from lateen.data.arrays import Bools
from lateen.data.formats.conllu.completion import MULTIWORD
from lateen.data.records import record
from lateen.data.sentence import EMPTY, JOINED, TOKEN, Sentence
from lateen.data.treebank import Treebank

T = TypeVar("T")
_MARK = regex.compile(r"(?<=[\p{L}\p{M}])[\p{P}\p{S}]|[\p{P}\p{S}](?=\p{L})")


class _Token(NamedTuple):
    form: str
    misc: str
    parts: tuple[str, ...]
    """Its syntactic words, if it has several."""


@record
class Splitting:
    """Each choice is the one that most of the checked sentences made."""

    cuts: dict[str, list[bool]] = field(default_factory=dict)
    """For a mark beside a letter, written as `a-a` or `a' `: whether a token ends before it, and after it."""
    multiwords: dict[str, list[str]] = field(default_factory=dict)
    """The words of a token, in lower case."""

    @classmethod
    def of(cls, checked: Treebank) -> "Splitting":
        cuts: dict[str, Counter[tuple[bool, bool]]] = defaultdict(Counter)
        words: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
        for tokens in map(_tokens_of, checked.sentences):
            text, edges = _spelled(tokens)
            for context, place in _marks_in(text):
                cuts[context][place in edges, place + 1 in edges] += 1
            for token in tokens:
                words[token.form.lower()][tuple(map(str.lower, token.parts))] += 1
        multiwords = {form: list(parts) for form, parts in commonest(words).items() if parts}
        return cls({context: list(choice) for context, choice in commonest(cuts).items()}, multiwords)

    @property
    def is_empty(self) -> bool:
        return not (self.cuts or self.multiwords)

    def applied(self, treebank: Treebank, chosen: Bools) -> Treebank:
        """Split these sentences anew. They must have no annotation."""
        return Treebank.of(
            self._split(one) if flag else one for one, flag in zip(treebank.sentences, chosen, strict=True)
        )

    def _split(self, sentence: Sentence) -> Sentence:
        text, edges = _spelled(old := _tokens_of(sentence))
        new_edges = set(edges)
        for context, place in _marks_in(text):
            for edge, is_cut in zip((place, place + 1), self.cuts.get(context, ()), strict=False):
                (new_edges.add if is_cut else new_edges.discard)(edge)
        tokens = old
        if new_edges != edges:
            spans = [(start, end) for start, end in pairwise(sorted(new_edges)) if text[start:end].strip()]
            tokens = [
                _Token(text[start:end], EMPTY if text[end : end + 1] == " " else JOINED, ()) for start, end in spans
            ]
        tokens = [token._replace(parts=self._words_of(token.form)) for token in tokens]
        return sentence if tokens == old else _with_tokens(sentence, tokens)

    def _words_of(self, form: str) -> tuple[str, ...]:
        first, *rest = self.multiwords.get(form.lower(), [""])
        return (first.capitalize() if form[0].isupper() else first, *rest) if rest else ()


def commonest(tallies: dict[str, Counter[T]]) -> dict[str, T]:
    return {key: tally.most_common(1)[0][0] for key, tally in tallies.items()}


def split_from_running_text(treebank: Treebank) -> Bools:
    """Which sentences Lateen has just split. Their tokens all have one line number, and some have no space after."""
    has_joined = treebank.column("misc").test(JOINED.__eq__).any()
    is_tagged = treebank.sentences_with(treebank.column("xpos").test(EMPTY.__ne__))
    return np.asarray(
        ~treebank.sentences_with(treebank.line_steps > 0) & (treebank.lengths > 1) & ~is_tagged & has_joined
    )


def _tokens_of(sentence: Sentence) -> list[_Token]:
    forms = sentence.forms
    tokens = [_Token(form, misc, ()) for form, misc in zip(forms, sentence.misc, strict=True)]
    for first, last, form, misc in reversed(MULTIWORD.findall(sentence.frame.replace(TOKEN, b"").decode())):
        tokens[int(first) - 1 : int(last)] = [_Token(form, misc, forms[int(first) - 1 : int(last)])]
    return tokens


def _spelled(tokens: list[_Token]) -> tuple[str, set[int]]:
    """The text, and where tokens begin or end in it."""
    pieces = [piece for token in tokens for piece in (token.form, " " * (JOINED not in token.misc))]
    return "".join(pieces), {0, *accumulate(map(len, pieces))}


def _marks_in(text: str) -> Iterator[tuple[str, int]]:
    for mark in _MARK.finditer(text):
        before, after = text[: mark.start()][-1:] or " ", text[mark.end() : mark.end() + 1] or " "
        kinds = [" " if side == " " else "a" if regex.match(r"[\p{L}\p{M}]", side) else "." for side in (before, after)]
        yield kinds[0] + mark[0] + kinds[1], mark.start()


def _with_tokens(sentence: Sentence, tokens: list[_Token]) -> Sentence:
    frame = "".join(f"{comment}\n" for comment in sentence.comments).encode()
    forms: list[str] = []
    misc: list[str] = []
    for token in tokens:
        if token.parts:
            line = [f"{len(forms) + 1}-{len(forms) + len(token.parts)}", token.form, *[EMPTY] * 7, token.misc]
            frame += "\t".join(line).encode() + b"\n"
        forms += token.parts or [token.form]
        misc += [EMPTY] * len(token.parts) or [token.misc]
        frame += TOKEN * (len(token.parts) or 1)
    return replace(Sentence.of(sentence.path, [sentence.line_numbers[0]] * len(forms), forms, misc=misc), frame=frame)
