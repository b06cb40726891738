"""A text's translation: from a file of its own, or from comments such as `# text_en`."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lateen.data.alignment.bitext import MAX_ALIGNED, alignable
from lateen.data.alignment.sides import read_side, without_cycles
from lateen.data.arrays import Ints, owners
from lateen.data.draft.opinions import Opinion
from lateen.data.errors import InputError, counted
from lateen.data.formats import Files
from lateen.data.formats.tokens import single_spaced, tokens_of, visible
from lateen.data.records import record
from lateen.data.sentence import MAX_TOKENS, TOKEN, Sentence
from lateen.data.treebank import Treebank, composed

_COMMENT = re.compile(
    r"^#[ \t]*(text_[a-z]{2,3}(?:-[A-Za-z]{2,4})?|text\[[a-z]{2,3}\]|translation)[ \t]*=(.*)", re.MULTILINE
)
_ENGLISH = re.compile(r"text[_\[]eng?\b")
_NO_LANGUAGE = re.compile(r"text[_\[](alt|ipa|raw|src|sec|cyr|gls|tok|seg|mb)\b")
_ID = re.compile(rb"^#[ \t]*sent_id[ \t]*=?[ \t]*(\S+)", re.MULTILINE)
_CLITICS = ("n't", "'ll", "'re", "'ve", "'s", "'m", "'d", "qu'", "l'", "d'", "n'", "s'", "c'", "j'")
_MOST_SHARED_WORDS = 0.6
_PAIRS_TO_JUDGE, _LEAST_CORRELATION, _LEAST_RATIO = 100, 0.2, 0.3


@record
class Carried:
    """What a translation says of the text."""

    opinion: Opinion
    """On the translated sentences."""
    lexicon: dict[str, list[str]]
    linked: float
    """The share of those sentences' words that are linked, less what is doubtful."""


@dataclass(frozen=True)
class Translation:
    origin: str
    """A file, or the name of the comments."""
    treebank: Treebank
    """A sentence for each of the text's, with no tokens where there is no translation."""

    @classmethod
    def in_comments(cls, text: Treebank) -> "Translation | None":
        """Those of the language that covers the most sentences. Comments that respell the text are no translation."""
        found = [dict(_COMMENT.findall(frame.replace(TOKEN, b"").decode())) for frame in text.frames]
        counts = Counter(name for own in found for name in own if own[name].strip() and not _NO_LANGUAGE.match(name))
        for name in sorted(counts, key=lambda name: (-counts[name] * (1 + bool(_ENGLISH.match(name)) / 10), name)):
            places = zip(text.files.strings(), text.first_lines.tolist(), found, strict=True)
            side = Treebank.of(_split(Path(file), line, own.get(name, "")) for file, line, own in places)
            kept = (side.lengths > 0) & (np.maximum(side.lengths, text.lengths) <= MAX_ALIGNED)
            if kept.any() and _share_of_words(side, text) < _MOST_SHARED_WORDS and not _are_unrelated(side, text):
                return cls(f"# {name}", _in_order(side, np.where(kept, np.arange(len(side)), -1)))
        return None

    @classmethod
    def read(cls, files: Files, text: Treebank) -> "Translation":
        """Sentences are paired by `sent_id` if the two have their ids in common, and else in order."""
        side = without_cycles(read_side(files))
        origin, theirs, ours = ", ".join(side.files.names), _ids(side), _ids(text)
        if side.column("words").test(lambda word: word.endswith("\t_\t_\t_\t_")).all() and not any(theirs):
            side = Treebank.of(_split(one.path, one.line_numbers[0], " ".join(one.forms)) for one in side.sentences)
        numbers = {name: number for number, name in enumerate(theirs) if name}
        if len(numbers) == len(side) and 2 * len(numbers.keys() & set(ours)) > min(len(side), len(text)):
            order = np.array([numbers.get(name, -1) for name in ours])
        elif side.lengths[len(text) :].any():
            cause = f"has {counted(len(side), 'sentence')}, and the corpus only {len(text):,}"
            raise InputError(f"{origin}: {cause}; give a line for each sentence of the corpus, or the same sent_ids")
        else:
            order = np.where(np.arange(len(text)) < len(side), np.arange(len(text)), -1)
        kept = alignable(_in_order(side, order), text)
        if _are_unrelated(_in_order(side, np.where(kept, order, -1)), text):
            raise InputError(f"{origin}: the lengths of its sentences are unrelated to the corpus's; are they in step?")
        if not kept.any():
            raise InputError(f"{origin}: translates no sentence of the corpus that has up to {MAX_ALIGNED} tokens")
        return cls(origin, _in_order(side, np.where(kept, order, -1)))


def _in_order(side: Treebank, order: Ints) -> Treebank:
    """With an empty sentence for each -1."""
    return Treebank.joined([Treebank.of([_split(Path(side.files[0]), 1, "")]), side]).take(order + 1)


def _split(path: Path, line: int, text: str) -> Sentence:
    chunks = single_spaced(composed(visible(text))).split() if any(map(str.isalpha, text)) else []
    forms = [form for chunk in chunks for form in tokens_of(chunk, clitics=_CLITICS)][:MAX_TOKENS]
    return Sentence.of(path, [line] * max(len(forms), 1), forms)


def _ids(treebank: Treebank) -> list[bytes]:
    return [found[1] if (found := _ID.search(frame.replace(TOKEN, b""))) else b"" for frame in treebank.frames]


def _are_unrelated(side: Treebank, text: Treebank) -> bool:
    """A sentence and its translation are long or short together. Lengths that hardly vary show nothing."""
    lengths = np.array([side.lengths, text.lengths])[:, (side.lengths > 0) & (text.lengths > 0)]
    if lengths[0].sum() < _LEAST_RATIO * lengths[1].sum():
        return True
    is_telling = lengths.shape[1] >= _PAIRS_TO_JUDGE and np.log(lengths).std(1).min() > 0.3
    return bool(is_telling and np.corrcoef(np.log(lengths))[0, 1] < _LEAST_CORRELATION)


def _share_of_words(side: Treebank, text: Treebank) -> float:
    """Of one side's, those that the same sentence of the other has too."""
    ours, theirs = (
        set(zip(owners(one.offsets).tolist(), one.column("forms").map(str.lower).strings(), strict=True))
        for one in (side, text)
    )
    return len(ours & theirs) / len(ours) if ours else 1
