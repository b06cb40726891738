"""Where tokens begin and end: between spaces in tokenised text, and at word boundaries in running text."""

import re
from collections.abc import Sequence

import regex

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Line_Break=Complex_Context}"
"""For a regex's character class: the scripts that put no spaces between words, such as Chinese and Thai."""

_UNSPACED_RUN = regex.compile(rf"[{UNSPACED}][{UNSPACED}\p{{M}}]*")
# Direction marks, soft hyphens, a terminal's colours and the like. Joiners are part of a word's spelling, and stay.
_INVISIBLE = re.compile("[\xad\u061c\u200e\u200f\u202a-\u202e\u2060-\u206f\ufeff]|\x1b\\[[\\d;]*[mK]")
_NOTHING_TO_SEE = regex.compile(r"(?<!\S)[\p{Default_Ignorable_Code_Point}]+(?!\S)|[\p{Cc}\u200b]")
_BETWEEN_SPACES = re.compile(r"\S+(?:[\xa0\u2007\u202f]+\S+)*")
_SPACES = re.compile(r"(?!(?<=\d)[\xa0\u2007\u202f]\d{3}(?!\d))\s+")
_MARK_OR_SYMBOL = regex.compile(r"[\p{P}\p{Sm}\p{Sk}\p{Sc}]")
ADDRESS = regex.compile(
    rf"""(?<![a-z0-9])(?:
        (?:[a-z]{{3,5}}://|www\.) (?:[^\s<>"()\[\]\p{{Pi}}\p{{Pf}}，。、{UNSPACED}]|\([^\s()]*\))+ (?<![.,;:!?'])
      | [a-z0-9][a-z0-9_.+%-]{{0,63}} @ [a-z0-9-]+ (?:\.[a-z0-9-]+)+
      | (?:[a-z0-9-]{{1,63}}\.){{1,5}} (?-i:com|org|net|edu|gov|info|(?<=\d\.)[a-z]{{2}}) \b (?:/[!-~]*[\w/])?
    )""",
    regex.VERBOSE | regex.IGNORECASE,
)
"""Of the web or of e-mail."""
_CLITIC = regex.compile(r"\p{L}{1,7}'|'\p{L}{1,3}|n't")
_COMMON_WORDS = 3000
# A run of one mark, such as "...", or else what lies between Unicode's language-neutral word boundaries.
_TOKEN = regex.compile(r"(\p{P})\1+\b|\d+(?:\s\d{3})+(?:[.,]\d+)?|.+?(?:\b|$)", regex.WORD)


def between_spaces(line: str) -> list[str]:
    """A no-break space is part of its token, as in `2 000`, unless the line has no other spaces."""
    if line.isascii():
        return line.split()
    tokens = _BETWEEN_SPACES.findall(line)
    return line.split() if len(tokens) == 1 and len(line.split()) > 2 else tokens


def visible(line: str) -> str:
    """Less what cannot be seen. A zero-width space, which parts words in some scripts, becomes a space."""
    return line if line.isascii() and line.isprintable() else _NOTHING_TO_SEE.sub(" ", _INVISIBLE.sub("", line))


def single_spaced(line: str) -> str:
    """A no-break space is kept only within a number."""
    return " ".join(line.split()) if line.isascii() else _SPACES.sub(" ", line).strip()


def masked(text: str, marks: str | None) -> str:
    """The text with a letter for each mark that the user has not named."""
    return text if marks is None else _MARK_OR_SYMBOL.sub(lambda mark: mark[0] if mark[0] in marks else "x", text)


def tokens_of(chunk: str, marks: str | None = None, clitics: Sequence[str] = ()) -> list[str]:
    """The tokens of a run of text without spaces."""
    if chunk.isascii() and chunk.isalpha():
        return [chunk]
    if chunk.isascii() and chunk[:-1].isalpha() and chunk[-1] in ".," and marks is None:
        return [chunk[:-1], chunk[-1]]
    tokens, start = [], 0
    for address in ADDRESS.finditer(chunk) if "." in chunk else ():
        tokens += [*_words(chunk[start : address.start()], marks), address[0]]
        start = address.end()
    tokens += _words(chunk[start:], marks)
    return [part for token in tokens for part in _without_clitics(token, clitics)] if clitics else tokens


def clitics_among(vocabulary: Sequence[str]) -> list[str]:
    """The common words of a treebank that running text joins to others by an apostrophe, the longest first."""
    words = dict.fromkeys(word.lower().replace("’", "'") for word in vocabulary[:_COMMON_WORDS])
    return sorted(filter(_CLITIC.fullmatch, words), key=len, reverse=True)


def _without_clitics(token: str, clitics: Sequence[str]) -> list[str]:
    plain = token.replace("’", "'")
    for clitic in clitics if "'" in plain else ():
        size = len(clitic)
        if size < len(token) and clitic[-1] == "'" and plain[:size].lower() == clitic:
            return [token[:size], *_without_clitics(token[size:], clitics)]
        if size < len(token) and clitic[-1] != "'" and plain[-size:].lower() == clitic:
            return [*_without_clitics(token[:-size], clitics), token[-size:]]
    return [token]


def _words(chunk: str, marks: str | None) -> list[str]:
    tokens, start = [], 0
    for run in _UNSPACED_RUN.finditer(chunk):
        tokens += _at_boundaries(chunk[start : run.start()], marks) + _by_dictionary(run[0])
        start = run.end()
    return tokens + _at_boundaries(chunk[start:], marks)


def _at_boundaries(chunk: str, marks: str | None) -> list[str]:
    return [chunk[token.start() : token.end()] for token in _TOKEN.finditer(masked(chunk, marks))]


def _by_dictionary(run: str) -> list[str]:
    from icu4py.breakers import WordBreaker

    return list(WordBreaker(run, "und"))


def lacks_spaces(chunks: list[str]) -> bool:
    """Whether these runs of text between spaces are mostly clauses of a script such as Chinese, and not its words."""
    runs = [found for chunk in chunks if (found := _UNSPACED_RUN.findall(chunk))]
    words = sum(len(_by_dictionary(run)) for found in runs for run in found)
    return words > 2 * len(runs) and words > len(chunks) - len(runs)
