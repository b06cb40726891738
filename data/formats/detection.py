"""Telling a corpus's format from its first lines."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import mode

import regex

from lateen.data.errors import InputError
from lateen.data.lines import Line
from lateen.data.tagsets import is_familiar
from lateen.data.treebank import EMPTY

LINES_TO_DETECT = 400
_LONGEST_LINE = 2000
_DOCUMENT = re.compile(r"<\?xml|<!doctype|<html|\{\\rtf|%PDF-|\[?\s*\{\s*\"[^\"]*\"\s*:", re.IGNORECASE)
_CONLLU_COMMENT = re.compile(r"# ?(sent_id|text =|newdoc|global\.)")
_ID = re.compile(r"\d+([-.]\d+)?")
_LEAF = re.compile(r"\(\s*[^\s()]+\s+[^\s()]+\s*\)")
_SUBTREE = re.compile(r"\(\s*(?:[^\s()]+\s*)?\(")
_CSV_ROW = re.compile(r'(?:"(?:[^"]|"")*"|[^\s,;]+)[,;]"?(?:[!-~]{1,12}|[,;])"?(?:[,;]\d+)?')
_STOP = regex.compile(r"[.,。，、।،።།]")
_ENDS_IN_A_MARK = regex.compile(r"(?r)\w\p{P}*[\p{Terminal_Punctuation}]\p{P}*$")


def detect_format(path: Path, start: list[Line]) -> str:
    """The format of a file that begins with these lines, which are not blank."""
    lines = [line.strip()[:_LONGEST_LINE] for _, line in start]
    content = [line for line in lines if not line.startswith("#")] or lines

    def refusal(cause: str) -> InputError:
        return InputError.at(path, start[0][0], f"{cause}, or name its format with --format")

    def ambiguous(first: str, second: str) -> InputError:
        return InputError.at(path, start[0][0], f"this could be {first} or {second}; name the format with --format")

    if _DOCUMENT.match(" ".join(lines[:2])):
        raise refusal("this looks like XML, HTML, JSON, RTF or PDF; save it as plain text")
    if _are_trees(content):
        return "penn"
    width = mode(line.count("\t") + 1 for line in content)
    if width > 4 or _share(_may_be_conll, content) > 0.5:
        return "conllu"
    if width > 1:
        return "columns"
    if _CONLLU_COMMENT.match(lines[0]):
        return "conllu"

    words = [word for line in content for word in line.split()]
    slashed = _share(lambda word: "/" in word[1:-1], words)
    if slashed > 0.9:
        return "slashed"
    if slashed > 0.4:
        raise ambiguous("word/TAG lines (slashed)", "words with slashes (tokenized, text)")

    if len(content) > 1:
        rows = [line.split() for line in content]
        if _share(lambda row: 2 <= len(row) <= 4 and is_familiar(row[1]) and row[1].isupper(), rows) > 0.5:
            return "columns"
        if _share(_may_be_a_tagged_word, rows) > 0.9:
            raise ambiguous("columns separated by spaces (columns)", "short sentences (tokenized, text)")
        if _share(_CSV_ROW.fullmatch, content) > 0.7:
            raise refusal("this looks like CSV; separate the columns with tabs")
        if len(words) == len(content) and any(map(_STOP.fullmatch, words)):
            raise ambiguous("a word a line (columns)", "sentences of one word (tokenized)")

    apart = _share(_STOP.fullmatch, words)
    # Without spaces between words, marks are attached on both sides.
    attached = _share(lambda word: _ENDS_IN_A_MARK.match(word) or "。" in word[1:], words)
    # Tokenised text with no punctuation still has a few abbreviations.
    return "text" if attached > max(apart, 0.3 * len(content) / len(words)) else "tokenized"


def _share(test: Callable, items: Sequence) -> float:
    return sum(map(bool, map(test, items))) / len(items)


def _are_trees(lines: list[str]) -> bool:
    """Whether brackets nest, and most of the words stand in them as `(TAG word)`."""
    text = " ".join(line for line in lines if not line.startswith("*x*"))
    symbols = text.replace("(", " ").replace(")", " ").split()
    nested = text.startswith("(") or len(lines) > 1
    return nested and bool(_SUBTREE.search(text)) and 8 * len(_LEAF.findall(text)) > len(symbols)


def _may_be_a_tagged_word(row: list[str]) -> bool:
    if len(row) == 2:
        return not (row[0].isalpha() and row[1] in ".!?")  # A sentence of one word.
    return len(row) == 3 and row[2].isdecimal()


def _may_be_conll(line: str) -> bool:
    """Whether a line is a token's row, even if something other than tabs parts its columns."""
    fields = re.split(r"[\s,;]+", line.replace('"', ""))
    return len(fields) > 5 and bool(_ID.fullmatch(fields[0])) and EMPTY in fields
