"""Penn-style bracketed trees, for their words and tags, their constituents, and the dependencies of head rules."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from lateen.data.errors import InputError, excerpt
from lateen.data.formats.head_rules import bare, head_child
from lateen.data.sentence import Sentence
from lateen.data.tags.tagsets import is_familiar, is_penn
from lateen.data.text_files.lines import Line

Span = tuple[int, int]
"""The first token of a constituent, from 0, and the token after its last."""

_SYMBOL = re.compile(r"[()]|[^\s()]+")
_TRACE = "-NONE-"
# The historical corpora have notes among their words, and write empty elements as (NP-SBJ *pro*) and (C 0).
_NOTES = ("ID", "CODE", "METADATA", "COMMENT")
_STARRED = re.compile(r"\*([^*]+\*)?([-=]\d+)?")
_MAY_BE_ZERO = re.compile(r"(C|P|TO|W[A-Z]+P?)([-=].*)?")
_MAY_BE_A_STAR = re.compile(r"PU.*|SYM|NFP|LS|[^A-Za-z].*|[Ff].?")


def read_trees(path: Path, lines: Iterable[Line]) -> Iterator[tuple[Sentence, list[Span]]]:
    """Each tree's sentence and constituents. It has heads if its phrases, and most of its tags, are Penn's."""
    tokens: list[tuple[int, str, str]] = []
    # For each open bracket: its first token, and its label and word so far (None stands for a subtree).
    stack: list[tuple[int, list[str | None]]] = []
    phrases: list[tuple[str, Span]] = []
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
                if parts and parts[0] in _NOTES:
                    del tokens[start:]
                    phrases = [(label, span) for label, span in phrases if span[1] <= start]
                elif len(parts) == 2 and parts[0] and parts[1]:
                    tokens += [] if _is_empty(parts[0], parts[1]) else [(number, parts[1], parts[0])]
                elif parts and parts[-1] is None and not any(parts[1:]):
                    phrases.append((parts[0] or "", (start, len(tokens))))
                else:
                    raise InputError.at(path, number, "expected (TAG word) or (LABEL subtrees)")
                if not stack:
                    if tokens:
                        numbers, forms, tags = zip(*tokens, strict=True)
                        yield (
                            Sentence.of(path, numbers, forms, tags, _heads(tags, phrases)),
                            [span for _, span in phrases],
                        )
                    tokens, phrases = [], []
    if stack:
        raise InputError.at(path, first_line, "this tree's brackets are never closed")


def _heads(tags: Sequence[str], phrases: list[tuple[str, Span]]) -> list[str]:
    """`phrases` has each phrase after those inside it. Gives no heads if the rules do not apply."""
    if 2 * sum(map(is_penn, tags)) <= len(tags):
        return []
    # At each token: the label, the head and the end of the widest constituent so far that starts there.
    widest = [(tag, token, token + 1) for token, tag in enumerate(tags)]
    heads = ["0"] * len(tags)
    for label, (start, end) in phrases:
        if start == end:
            continue
        children = [widest[start]]
        while children[-1][2] < end:
            children.append(widest[children[-1][2]])
        chosen = head_child(bare(label), [child[0] for child in children])
        if chosen is None:
            return []
        for _, token, _ in children[:chosen] + children[chosen + 1 :]:
            heads[token] = str(children[chosen][1] + 1)
        widest[start] = bare(label), children[chosen][1], end
    return heads


def _is_empty(tag: str, word: str) -> bool:
    if word == "0":
        return tag == _TRACE or bool(_MAY_BE_ZERO.fullmatch(tag))
    if word[0] == "*" and _STARRED.fullmatch(word) and not _MAY_BE_A_STAR.fullmatch(tag):
        return not is_familiar(tag) or (word == "*" and tag.startswith("V"))
    return tag == _TRACE


def read(path: Path, lines: Iterable[Line]) -> Iterator[Sentence]:
    """The sentences alone."""
    return (sentence for sentence, _ in read_trees(path, lines))
