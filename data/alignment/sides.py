"""Reading the two sides of a parallel text, so that sentence k of one stays beside sentence k of the other."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from lateen.data.alignment.slips import slips
from lateen.data.arrays import offsets_of
from lateen.data.column import Column, Numbering
from lateen.data.errors import InputError
from lateen.data.formats import SENTENCE_READERS, Files, conllu, paths_of
from lateen.data.formats.detection import LINES_TO_DETECT, detect_format
from lateen.data.formats.tokens import between_spaces, lacks_spaces, visible
from lateen.data.heads import rootless
from lateen.data.sentence import Sentence, check_length, frame_of
from lateen.data.text_files.lines import Line, blocks, read_lines
from lateen.data.treebank import EMPTY, Treebank

_NAMES_A_SENTENCE = re.compile(r"#\s*(sent_id|text)\b")
_NO_TEXT = re.compile(r"#\s*text\s*=")


def read_bitext(
    source: Files, target: Files, format: str = "auto", encoding: str = "utf-8"
) -> tuple[Treebank, Treebank]:
    """Treebank files or tokenised lines on either side, with equally many sentences."""
    first, second = sides = [read_side(files, format, encoding) for files in (source, target)]
    pairs = min(map(len, sides))
    shared = first.take(range(pairs)), second.take(range(pairs))
    if any(side.lengths[pairs:].any() for side in sides):
        sizes = " and ".join(f"{', '.join(dict.fromkeys(side.files.strings()))} has {len(side):,}" for side in sides)
        parting = [f"; they part near {first.files[at]}:{first.first_lines[at]}" for at, _ in slips(*shared)[:1]]
        raise InputError(f"the sides have different numbers of sentences: {sizes}{''.join(parting)}")
    return shared


def read_side(files: Files, format: str = "auto", encoding: str = "utf-8") -> Treebank:
    """A blank line among lines, or a CoNLL-U sentence with only its comments, is a sentence with no tokens."""
    return Treebank.joined(_read(path, format, encoding) for path in paths_of(files))


def without_cycles(treebank: Treebank) -> Treebank:
    """The same sentences, of which those with a cycle have no heads."""
    cyclic = treebank.sentences_with(rootless(treebank.given_heads, treebank.offsets))
    no_heads = Column.filled(EMPTY, treebank.offsets[-1])
    return treebank.with_columns(heads=no_heads.where(np.repeat(cyclic, treebank.lengths), treebank.column("heads")))


def _read(path: Path, format: str, encoding: str) -> Treebank:
    lines = list(read_lines(path, encoding))
    start = list(islice((line for line in lines if line[1].strip()), LINES_TO_DETECT))
    if not start:
        raise InputError.at(path, 1, "the file is empty")
    name = format if format != "auto" else "tokenized" if _are_phrases(lines) else detect_format(path, start)
    if format == "auto" and name in ("text", "tokenized") and lacks_spaces(" ".join(line for _, line in start).split()):
        cause = "links count the tokens between spaces, and these lines have no spaces between their words"
        raise InputError.at(path, start[0][0], f"{cause}; split them first, or give --format tokenized")
    if name == "conllu":
        return _read_conllu(path, lines)
    if name in ("text", "tokenized"):
        return _as_they_stand(path, lines)
    if name in ("slashed", "underscored"):
        return Treebank.of(next(SENTENCE_READERS[name](path, [line]), _empty(path, line[0])) for line in lines)
    return Treebank.of(SENTENCE_READERS[name](path, lines))


def _as_they_stand(path: Path, lines: list[Line]) -> Treebank:
    """Links count the tokens between spaces, so none is split again, and none dropped."""
    numbering, tokens, lengths, frames = Numbering(), [], [], []
    for number, line in lines:
        forms = line.split() if line.isprintable() else [visible(one).strip() or one for one in between_spaces(line)]
        check_length(path, number, len(forms))
        tokens.append(numbering.of(forms))
        lengths.append(len(forms))
        frames.append(frame_of(" ".join(forms), len(forms)))
    words = numbering.column(tokens).map(lambda form: form + f"\t{EMPTY}" * 4)
    return replace(
        Treebank.of_words(words, offsets_of(lengths)),
        line_steps=np.zeros(sum(lengths), np.int8),
        first_lines=np.array([number for number, _ in lines]),
        files=Column.filled(str(path), len(lines)),
        frames=frames,
    )


def _read_conllu(path: Path, lines: list[Line]) -> Treebank:
    texts, empty = [line for _, line in lines], []
    for comments in _empty_sentences(lines):
        empty.append(_empty(path, comments[0][0]))
        for number, _ in comments:
            texts[number - 1] = ""
    batches = ("\n".join([*texts[start : start + 256], ""]).encode() for start in range(0, len(texts), 256))
    whole = Treebank.joined([Treebank.of(empty), *conllu.read(path, batches)])
    return whole.take(np.argsort(whole.first_lines))


def _empty_sentences(lines: list[Line]) -> Iterator[list[Line]]:
    """A sentence is empty if its text is, or if the next one is named, or the file ends, before it has a token."""
    waiting: list[Line] = []
    for block in blocks(lines):
        if (_is_named(waiting) and _is_named(block)) or any(_NO_TEXT.fullmatch(line) for _, line in waiting):
            yield waiting
            waiting = []
        waiting = waiting + block if all(line.startswith("#") for _, line in block) else []
    if _is_named(waiting):
        yield waiting


def _is_named(lines: list[Line]) -> bool:
    return any(_NAMES_A_SENTENCE.match(line) for _, line in lines)


def _are_phrases(lines: list[Line]) -> bool:
    """Short lines might be a word and its tag, but a side without blank lines would then be a single sentence."""
    return all(0 < len(line.split()) <= 3 and not set(line) & set("\t/(<_") for _, line in lines)


def _empty(path: Path, line: int) -> Sentence:
    return Sentence.of(path, [line], ())
