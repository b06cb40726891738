"""A lexicon: a word and its tag on each line."""

from pathlib import Path

from lateen.data.errors import InputError, excerpt
from lateen.data.files import read_lines
from lateen.data.tagsets import UPOS
from lateen.data.treebank import composed

MAX_TAGS = 100


def read_lexicon(path: Path, encoding: str = "utf-8") -> dict[str, str]:
    """Tags by word. Lines that begin with `# ` and are no entry are comments."""
    lexicon: dict[str, str] = {}
    for number, line in read_lines(path, encoding):
        fields = [field.strip() for field in composed(line).strip().split("\t" if "\t" in line.strip() else None)]
        if not fields or (line.startswith("#") and len(fields) != 2):
            continue
        if len(fields) != 2 or not all(fields):
            raise InputError.at(path, number, f"expected a word and its tag, apart by a tab or space: {excerpt(line)}")
        word, tag = fields[0], fields[1].upper() if fields[1].upper() in UPOS else fields[1]
        if lexicon.setdefault(word, tag) != tag:
            raise InputError.at(path, number, f"{excerpt(word)} is already {lexicon[word]}; give its commonest tag")
    if not 0 < len(set(lexicon.values())) <= MAX_TAGS:
        raise InputError.at(path, 1, f"a lexicon needs from 1 to {MAX_TAGS} different tags")
    return lexicon
