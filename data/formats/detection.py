"""Telling a corpus's format from its first lines."""

import re
from pathlib import Path
from statistics import mode

from lateen.data.errors import InputError
from lateen.data.files import Line

_TREE = re.compile(r"\*x\*|\(\s*[A-Z0-9-]*\s*\(\s*[^\s()]+[\s(]|\(\s*[A-Z0-9-]*\s*\(?$")
_CONLL_ROW = re.compile(r"\d+([-.]\d+)?(?:([ \t]+\S+){6,}[ \t]+_|([,;].*){7}[,;]_)\b")
_SLASHED = re.compile(r".+/[^/]+")
_MARKS = tuple(".,。，、।،።")


def detect_format(path: Path, start: list[Line]) -> str:
    """The format of a file that begins with these lines, which are not blank."""
    lines = [line.strip() for _, line in start]
    content = [line for line in lines if not line.startswith("#")] or lines
    width = mode(line.count("\t") + 1 for line in content)
    if width > 3 or _CONLL_ROW.match(content[0]) or re.match(r"# ?(sent_id|text =|newdoc|global\.)", lines[0]):
        return "conllu"
    if width > 1:
        return "columns"
    if _TREE.match(lines[0]):
        return "penn"

    def ambiguous(first: str, second: str) -> InputError:
        return InputError.at(path, start[0][0], f"this could be {first} or {second}; name the format with --format")

    words = [word for line in lines for word in line.split()]
    slashed = sum(bool(_SLASHED.fullmatch(word)) for word in words) / len(words)
    if slashed > 0.9:
        return "slashed"
    if slashed > 0.4:
        raise ambiguous("word/TAG lines (slashed)", "words with slashes (tokenized, text)")
    if len(lines) > 1 and all(map(_may_be_a_row, lines)):
        raise ambiguous("columns separated by spaces (columns)", "short sentences (tokenized, text)")
    apart = sum(word in _MARKS for word in words)
    attached = sum(len(word) > 1 and word.rstrip("\"'”’»)").endswith(_MARKS) for word in words)
    return "text" if attached > apart else "tokenized"


def _may_be_a_row(line: str) -> bool:
    fields = line.split()
    return len(fields) == 2 or (len(fields) == 3 and fields[2].isdecimal())
