"""Telling a corpus's format from its first lines. A file is taken for text only if it looks like text."""

import csv
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import mode

import regex

from lateen.data.errors import InputError
from lateen.data.formats.interlinear import is_interlinear
from lateen.data.formats.tokens import ADDRESS, lacks_spaces, visible
from lateen.data.formats.vertical import MARKUP, SENTENCE_ELEMENTS
from lateen.data.tags.tagsets import is_familiar
from lateen.data.text_files.lines import Line
from lateen.data.treebank import EMPTY

LINES_TO_DETECT = 400
_LONGEST_LINE = 2000
_CONLLU_COMMENT = re.compile(r"# ?(sent_id|text =|newdoc|global\.)")
_ID = re.compile(r"\d+([-.]\d+)?")
_LEAF = re.compile(r"\(\s*[^\s()]+\s+[^\s()]+\s*\)")
_SUBTREE = re.compile(r"\(\s*(?:[^\s()]+\s*)?\(")
_CSV_ROW = re.compile(r'(?:"(?:[^"]|"")*"|[^\s,;]+)[,;]"?(?:[!-~]{1,12}|[,;])"?(?:[,;]\d+)?')
_STOP = regex.compile(r"[.,。，、।،።།]")
_ENDS_IN_A_MARK = regex.compile(r"(?r)\w\p{P}*[\p{Terminal_Punctuation}]\p{P}*$|\.(\[\w+\])+$")
_DOCUMENT = re.compile(
    r"<\?xml|<!doctype|<html|\{\\rtf|%PDF-|\\documentclass|WEBVTT|@UTF8|@Begin|\[?\s*\{\s*\"[^\"]*\"\s*:", re.IGNORECASE
)
_ELEMENT = re.compile(r'<\w+ [\w:-]+="[^<>]*>')
# What is not text, if over this share of the lines have it.
_FOREIGN = {
    "XML or HTML": (0.2, r"</[A-Za-z][\w:-]*>|<[A-Za-z][\w:-]* [\w:-]+=|<(br|p|hr) ?/?>"),
    "JSON": (0.4, r'^[\[{]*\s*"\w+": ?["\[{\d]|^\[["\']|^"[^"]*",$'),
    "subtitles": (0.1, r"\d:\d\d[.,]\d+ ?(-->|,\d)"),
    "TeX, or interlinear text with no \\t or \\tx tier": (0.3, r"^\\[A-Za-z_]+\b"),
    "a transcript in CHAT": (0.3, r"^(\*[A-Z\d]{1,7}|%[a-z]{3,4}):\s"),
    "annotations with sentences among them": (0.2, r'^(msgid "|__label__|xmin = |# ::snt |A -?\d+ -?\d+\|\|\|)'),
    "an analyser's or a parser's output": (0.15, r'^"<.+>"$|\^[^/^]+/.+\$|^[\w:]+\(.+-\d+, .+-\d+\)$|^#[BE]OS '),
}
_CELL = r'("[^"]*"|(?:[^\W\u3040-\u9fff]|[.-])+)'  # A run of Chinese or Japanese is a clause, not a label.
_QUOTED_CELL = re.compile(r'\S,"\S|^"[^"]*",\S')
_TABLE_ROW = re.compile(rf"\S[,;|]{_CELL}(?<![.])$|^{_CELL}[,;|][^\s\d].* |^\|.*\|$| \|\|\| ")
_JOINERS = {"slashed": "/", "underscored": "_"}
_ANNOTATED = re.compile(r".[|\\#^+:<\[{][A-Z]")


def detect_format(path: Path, start: list[Line]) -> str:
    """The format of a file that begins with these lines, which are not blank."""
    lines = ["\t".join(map(visible, line[:_LONGEST_LINE].split("\t"))).strip() for _, line in start]
    try:
        return _format_of(list(filter(None, lines)), has_gaps=start[-1][0] - start[0][0] >= len(start))
    except _Unclear as cause:
        raise InputError.at(path, start[0][0], f"{cause}, or name the format with --format") from None


class _Unclear(Exception):
    """What a file looks like, and what to do about it."""


def _format_of(lines: list[str], has_gaps: bool) -> str:
    content = [line for line in lines if not line.startswith("#")] or lines
    if not content:
        return "tokenized"
    if is_interlinear(lines):
        return "interlinear"
    if _is_vertical(lines):
        return "vertical"
    if _DOCUMENT.match(" ".join(lines[:2])) or _ELEMENT.fullmatch(lines[0]):
        raise _Unclear("this looks like a document with markup, such as XML, JSON or PDF; save it as plain text")
    if _are_trees(content) and content[0].count("\t") != 9:
        return "penn"
    width = mode(line.count("\t") + 1 for line in content)
    if lines[0].startswith("# global.columns") or width > 4 or _share(_may_be_conll, content) > 0.5:
        return "conllu"
    if width == 1 and _CONLLU_COMMENT.match(lines[0]):
        return "conllu"
    words = [word for line in content for word in line.split()]
    for kind, (share, pattern) in _FOREIGN.items():
        if _share(re.compile(pattern).search, lines) > share:
            raise _Unclear(f"this looks like {kind}; save its sentences as plain text")
    if width > 1:
        _check_columns([line.split("\t") for line in content], has_gaps)
        return "columns"
    if name := _tagged_words(words):
        return name
    if len(content) > 1 and _is_a_table(content):
        raise _Unclear("this looks like a table; save its sentences as plain text, or its words and tags with tabs")
    return "text" if lacks_spaces(words) else _columns_or_text(content, words, has_gaps)


def _is_a_table(lines: list[str]) -> bool:
    if len(lines) > 5 and any(map(_QUOTED_CELL.search, lines)):
        widths = [len(next(csv.reader([line]))) for line in lines]
        if mode(widths) > 1 and _share(mode(widths).__eq__, widths) > 0.9:
            return True
    return max(_share(_TABLE_ROW.search, lines), _share(_CSV_ROW.fullmatch, lines)) > 0.7


def _is_vertical(lines: list[str]) -> bool:
    marked = [found["name"] for line in lines if (found := MARKUP.fullmatch(line))]
    rows = [line.split("\t") for line in lines if not MARKUP.fullmatch(line)]
    tokens = [row[0] for row in rows]
    # Before a tab, a word may hold a space, as in Vietnamese.
    if not marked or not rows or _share(lambda row: (len(row) == 1 and " " in row[0]) or "</" in row[0], rows) > 0.1:
        return False
    if any(name in SENTENCE_ELEMENTS for name in marked):
        return not lacks_spaces(tokens)
    if MARKUP.fullmatch(lines[0]):
        raise _Unclear("this looks like a token a line in markup, but no <s> marks its sentences; add them")
    return False


def _are_trees(lines: list[str]) -> bool:
    """Whether brackets nest, and most of the words stand in them as `(TAG word)`."""
    text = " ".join(line for line in lines if not line.startswith("*x*"))
    symbols = text.replace("(", " ").replace(")", " ").split()
    nested = text.startswith("(") or len(lines) > 1
    return nested and bool(_SUBTREE.search(text)) and 8 * len(_LEAF.findall(text)) > len(symbols)


def _tagged_words(words: list[str]) -> str | None:
    """The format, if each word has a tag joined to it."""
    if _share(ADDRESS.match, words) > 0.4 or lacks_spaces(words):
        return None
    for name, joiner in _JOINERS.items():
        tagged = [word for word in words if joiner in word[1:-1]]
        if len(tagged) > 0.9 * len(words):
            if len(words) > 3 and sum(joiner in word[1:].rpartition(joiner)[0] for word in tagged) > 0.7 * len(words):
                raise _Unclear(f"the words have several annotations each; keep only word{joiner}TAG")
            return name
        # Some tokenisers join the syllables of a word with underscores.
        if sum(joiner == "/" or word.rpartition(joiner)[2].isupper() for word in tagged) > 0.4 * len(words):
            raise _Unclear(f"many words here have a tag, as in word{joiner}TAG, and many none; tag all or none")
    if len(words) > 2 and _share(lambda word: _ANNOTATED.search(word) or "|" in word[1:-1], words) > 0.6:
        raise _Unclear("the words have annotations joined to them; write them as word/TAG")
    return None


def _check_columns(rows: list[list[str]], has_gaps: bool) -> None:
    for column in zip(*[row for row in rows if len(row) > 1], strict=False):
        chunks = " ".join(column).split()
        if len(chunks) >= 1.8 * len(column) or lacks_spaces(chunks):
            raise _Unclear("a column holds sentences; keep only that column, as `cut -f` does")
    if len(rows) == LINES_TO_DETECT and not has_gaps:
        raise _Unclear("these columns have no sentence breaks; put a blank line after each sentence")


def _columns_or_text(lines: list[str], words: list[str], has_gaps: bool) -> str:
    if len(lines) > 1:
        rows = [line.split() for line in lines]
        if _share(lambda row: 2 <= len(row) <= 4 and is_familiar(row[1]) and row[1].isupper(), rows) > 0.5:
            return "columns"
        if has_gaps and _share(lambda row: len(row) == 4 and row[2].isdecimal(), rows) > 0.9:
            return "columns"
        width = mode(map(len, rows))
        is_even = has_gaps and len(rows) > 20 and width > 1 and _share(lambda row: len(row) == width, rows) > 0.9
        if is_even or _share(_may_be_a_tagged_word, rows) > 0.9:
            raise _Unclear("this could be words with tags (columns) or short sentences; put tabs between columns")
        if len(words) == len(lines) and (any(map(_STOP.fullmatch, words)) or len(lines) > 20):
            raise _Unclear("this could be a word a line (columns) or sentences of one word; put a sentence on a line")
    apart = _share(_STOP.fullmatch, words)
    attached = _share(lambda word: _ENDS_IN_A_MARK.search(word) or "。" in word[1:], words)
    # Tokenised text with no punctuation still has a few abbreviations.
    return "text" if attached > max(apart, 0.3 * len(lines) / len(words)) else "tokenized"


def _share(test: Callable, items: Sequence) -> float:
    return sum(map(bool, map(test, items))) / len(items)


def _may_be_a_tagged_word(row: list[str]) -> bool:
    if len(row) == 2:
        return not (row[0].isalpha() and row[1] in ".!?")  # A sentence of one word.
    return len(row) == 3 and row[2].isdecimal()


def _may_be_conll(line: str) -> bool:
    """Whether a line is a token's row, even if something other than tabs parts its columns."""
    fields = re.split(r"[\s,;]+", line.replace('"', ""))
    return len(fields) > 5 and bool(_ID.fullmatch(fields[0])) and EMPTY in fields
