"""Penn-style bracketed trees, for their words and tags and for their constituents."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from lateen.data.errors import InputError, excerpt
from lateen.data.lines import Line
from lateen.data.sentence import Sentence

Span = tuple[int, int]
"""The first token of a constituent, from 0, and the token after its last."""

_SYMBOL = re.compile(r"[()]|[^\s()]+")
_TRACE = "-NONE-"


def read_trees(path: Path, lines: Iterable[Line]) -> Iterator[tuple[Sentence, list[Span]]]:
    tokens: list[tuple[int, str, str]] = []
    spans: list[Span] = []
    # For each open bracket: its first token, and its label and word so far (None stands for a subtree).
    stack: list[tuple[int, list[str | None]]] = []
    first_line = 0
    for number, line in lines:
        if not stack and line.startswith("*x*"):  # The copyright banner of Penn's own files.
            continue
        for symbol in _SYMBOL.findall(line):
            if symbol == "(":
                if stack:
                    stack[-1][1].append(None)
                else:
                    first_line = number
                stack.append((len(tokens), []))
            elif not stack:
                raise InputError.at(path, number, f"{excerpt(symbol)} stands outside any tree")
            elif symbol != ")":
                stack[-1][1].append(symbol)
            else:
                start, parts = stack.pop()
                if len(parts) == 2 and parts[0] and parts[1]:
                    tokens += [] if parts[0] == _TRACE else [(number, parts[1], parts[0])]
                elif parts and parts[-1] is None and not any(parts[1:]):
                    spans.append((start, len(tokens)))
                else:
                    raise InputError.at(path, number, "expected (TAG word) or (LABEL subtrees)")
                if not stack:
                    if tokens:
                        yield Sentence.of(path, *zip(*tokens, strict=True)), spans
                    tokens, spans = [], []
    if stack:
        raise InputError.at(path, first_line, "this tree's brackets are never closed")


def read(path: Path, lines: Iterable[Line]) -> Iterator[Sentence]:
    return (sentence for sentence, _ in read_trees(path, lines))
