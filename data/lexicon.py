"""A lexicon: a word and its tag on each line."""

import re
from pathlib import Path

from lateen.data.errors import InputError, excerpt
from lateen.data.lines import read_lines
from lateen.data.tagsets import UPOS
from lateen.data.treebank import composed

MAX_TAGS = 100
FUNCTION_TAGS = frozenset({"ADP", "AUX", "CCONJ", "CONJ", "DET", "PART", "PRON", "SCONJ"})
_HEADINGS = ("TAG", "POS", "UPOS")


def read_lexicon(path: Path, encoding: str = "utf-8", universal: bool = True) -> dict[str, str]:
    """Tags by word, which must be UPOS tags if `universal`. A capitalised entry serves the lower-case word too."""
    lexicon: dict[str, str] = {}
    for number, line in read_lines(path, encoding):
        line = composed(line).strip()
        fields = [re.sub(r'^"(.+)"$', r"\1", field.strip()) for field in line.split("\t" if "\t" in line else None)]
        upper = fields[-1].upper() if fields else ""
        if not fields or (line[0] == "#" and (len(fields) != 2 or upper not in UPOS)):
            continue
        if len(fields) != 2 or not all(fields):
            raise InputError.at(path, number, f"expected a word and its tag, apart by a tab or space: {excerpt(line)}")
        if upper == "PUNCT" or (not lexicon and upper in _HEADINGS):
            continue
        word, tag = fields[0], upper if upper in UPOS else fields[1]
        if universal and tag not in UPOS:
            raise InputError.at(path, number, f"{excerpt(tag)} is not a UPOS tag; other tags need a --prior file")
        if lexicon.setdefault(word, tag) != tag:
            raise InputError.at(path, number, f"{excerpt(word)} is already {lexicon[word]}; give its commonest tag")
    if not 0 < len(set(lexicon.values())) <= MAX_TAGS:
        raise InputError.at(path, 1, f"a lexicon needs from 1 to {MAX_TAGS} different tags")
    return {word.lower(): tag for word, tag in lexicon.items()} | lexicon
