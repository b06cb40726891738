"""A lexicon: words with the tags that they may have, from a short list or a whole dictionary."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from lateen.data.column import Column
from lateen.data.errors import InputError, counted, excerpt
from lateen.data.tags.tagsets import UPOS
from lateen.data.text_files.lines import read_lines
from lateen.data.text_files.tables import Row, table_rows
from lateen.data.treebank import composed

Lexicon = Mapping[str, Sequence[str]]
"""Tags by word, in the order given. Words are in lower case."""

MAX_TAGS = 100
FUNCTION_TAGS = frozenset({"ADP", "AUX", "CCONJ", "CONJ", "DET", "PART", "PRON", "SCONJ"})
_LEAST_COVERAGE, _MOST_SKIPPED, _MOST_TITLES = 0.02, 0.2, 5
_TAG_HEADINGS = {"tag", "tags", "pos", "upos", "ps", "part of speech", "category", "word class"}
_WORD_HEADINGS = {"word", "form", "headword", "lemma", "lexeme", "entry"}
_DICTIONARY_NAMES = {
    "ADJ": "adjective",
    "ADP": "adposition|preposition|postposition|prep|postp",
    "ADV": "adverb",
    "AUX": "auxiliary|auxiliary verb|copula|cop",
    "CCONJ": "conj|conjunction|coordinating conjunction",
    "DET": "determiner|article|art|demonstrative|dem",
    "INTJ": "interjection|interj",
    "NOUN": "n|common noun",
    "NUM": "numeral|number",
    "PART": "particle|prt",
    "PRON": "pronoun|pro",
    "PROPN": "proper noun|name|nprop",
    "SCONJ": "subordinating conjunction|subordinator",
    "VERB": "v|vb|vi|vt|vtr|intransitive verb|transitive verb",
}
_TAGS_BY_NAME = {tag.lower(): tag for tag in UPOS} | {
    name: tag for tag, names in _DICTIONARY_NAMES.items() for name in names.split("|")
}


@dataclass(frozen=True)
class LexiconFile:
    path: Path
    entries: dict[str, list[str]]
    skipped: list[int]
    """The lines that give no tag that is known."""

    def coverage(self, words: Column) -> float:
        """The share of these tokens that are listed. A lexicon that lists next to none is of some other text."""
        share = float(words.test(lambda word: composed(word).lower() in self.entries).mean())
        if share < _LEAST_COVERAGE:
            commonest = ", ".join(excerpt(word) for word, _ in words.counts().most_common(3))
            cause = f"lists only {share:.1%} of the text's words, whose commonest are {commonest}"
            raise InputError(f"{self.path}: {cause}; is it of this language, and in this spelling?")
        return share

    def describe(self, words: Column) -> str:
        line = (
            f"The lexicon has {counted(len(self.entries), 'word')}, and covers {self.coverage(words):.0%} of the text"
        )
        if self.skipped:
            line += (
                f"; left out for want of a known tag: {counted(len(self.skipped), 'line')}, from line {self.skipped[0]}"
            )
        return line


def read_lexicon(path: Path, universal: bool = True) -> LexiconFile:
    """A word and its tags in each row, under any title and header. Tags must be universal ones if `universal`."""
    lines = [(number, composed(line)) for number, line in read_lines(path)]
    rows = list(table_rows(line for line in lines if not _is_comment(line[1])))
    word_column, tag_column, rows = _columns(rows, universal)
    entries: dict[str, list[str]] = {}
    skipped = []
    for number, cells in rows:
        word, *rest = [cells[word_column] if word_column < len(cells) else "", *cells[tag_column:]]
        tags = _tags_in(rest[0], universal) if word and rest else []
        if not tags:
            skipped.append((number, cells))
            continue
        tags += [cell.upper() for cell in rest[1:] if cell.upper() in UPOS and word_column < tag_column]
        if tags := [tag for tag in tags if tag != "PUNCT"]:
            entries[word.lower()] = list(dict.fromkeys([*entries.get(word.lower(), ()), *tags]))
    if len(skipped) > _MOST_SKIPPED * len(rows):
        number, cells = skipped[0]
        if len(cells) <= max(word_column, tag_column) or not cells[word_column]:
            raise InputError.at(path, number, f"expected a word and its tag: {excerpt(' '.join(cells))}")
        raise InputError.at(path, number, f"{excerpt(cells[tag_column])} is not a UPOS tag, such as NOUN or VERB")
    if not 0 < len({tag for tags in entries.values() for tag in tags}) <= MAX_TAGS:
        raise InputError.at(path, 1, f"a lexicon needs from 1 to {MAX_TAGS} different tags")
    return LexiconFile(path, entries, [number for number, _ in skipped])


def _is_comment(line: str) -> bool:
    """`#` may be a word too."""
    return line.startswith("#") and re.split(r"[\s,;]+", line.strip(), maxsplit=1)[-1].upper() not in UPOS


def _tags_in(cell: str, universal: bool) -> list[str]:
    if universal:
        return tags_named(cell)
    return [cell.upper() if cell.upper() in UPOS else cell] if cell else []


def tags_named(cell: str) -> list[str]:
    """The universal tags in a cell, which may list several, and abbreviate them as dictionaries do."""
    names = [name.strip(" .") for name in re.split(r"[,;/|]", cell.lower())]
    names = [part for name in names for part in ([name] if name in _TAGS_BY_NAME else re.split(r"[ .]+", name))]
    return [_TAGS_BY_NAME[name] for name in names if name in _TAGS_BY_NAME]


def _columns(rows: list[Row], universal: bool) -> tuple[int, int, list[Row]]:
    """The columns of the words and of their tags, and the rows below the title and the header."""
    for place, (_, cells) in enumerate(rows[:_MOST_TITLES]):
        headings = [cell.lower() for cell in cells]
        if len(cells) > 1 and (tags := _TAG_HEADINGS.intersection(headings)) and not UPOS.intersection(cells):
            column = min(map(headings.index, tags))
            names = _WORD_HEADINGS.intersection(headings)
            named = map(headings.index, names - {"lemma"} or names)
            return min(named, default=int(column == 0)), column, rows[place + 1 :]
    holding = Counter(place for _, cells in rows for place, cell in enumerate(cells) if _tags_in(cell, True))
    column = max(sorted(holding), key=lambda place: holding[place] - (place == 0) / 2, default=1) if universal else 1
    spelled = Counter(place for _, cells in rows for place, cell in enumerate(cells) if any(map(str.isalpha, cell)))
    words = (place for place in sorted(spelled) if place != column and 2 * spelled[place] > len(rows))
    is_entry = [len(cells) > column and bool(_tags_in(cells[column], universal)) for _, cells in rows[:_MOST_TITLES]]
    return next(words, int(column == 0)), column, rows[is_entry.index(True) if any(is_entry) else 0 :]
