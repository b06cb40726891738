"""One sentence as strings: what most formats are read into, and what a treebank gives when asked for one."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lateen.data.errors import InputError

EMPTY = "_"
JOINED = "SpaceAfter=No"
MAX_TOKENS = 10_000
"""The longest sentence that is read at all."""
TOKEN = b"\xfe"
"""Stands for a token's line in a frame. UTF-8 has no such byte."""


@dataclass(slots=True)
class Sentence:
    path: Path
    line_numbers: Sequence[int]
    """Where each token stands in the file. A sentence with no tokens has one number too."""
    words: Sequence[str]
    """Each token's FORM, LEMMA, UPOS, XPOS and FEATS, with tabs between."""
    heads: Sequence[str]
    labels: Sequence[str]
    misc: Sequence[str]
    frame: bytes
    """The lines of comments and multiword tokens, in UTF-8, with a TOKEN in place of each other line."""

    @classmethod
    def of(
        cls,
        path: Path,
        line_numbers: Sequence[int],
        forms: Sequence[str],
        tags: Sequence[str] = (),
        heads: Sequence[str] = (),
        labels: Sequence[str] = (),
        *,
        misc: Sequence[str] = (),
        text: str = "",
    ) -> "Sentence":
        """A sentence from a format with fewer columns than CoNLL-U. Its tags become XPOS."""
        check_length(path, line_numbers[0], len(forms))
        blank = (EMPTY,) * len(forms)
        words = [f"{form}\t_\t_\t{tag}\t_" for form, tag in zip(forms, tags or blank, strict=True)]
        frame = frame_of(text, len(forms))
        return cls(path, line_numbers, words, heads or blank, labels or blank, misc or blank, frame)

    @property
    def forms(self) -> tuple[str, ...]:
        return self._field(0)

    @property
    def upos(self) -> tuple[str, ...]:
        return self._field(2)

    @property
    def xpos(self) -> tuple[str, ...]:
        return self._field(3)

    @property
    def comments(self) -> list[str]:
        return [line for line in self.frame.replace(TOKEN, b"").decode().split("\n") if line.startswith("#")]

    def comment(self, name: str) -> str:
        """What a line such as `# text = ...` says; empty if there is none."""
        parts = (line[1:].partition("=") for line in self.comments)
        return next((value.strip() for key, _, value in parts if key.strip() == name), "")

    def error(self, token: int, cause: str) -> InputError:
        return InputError.at(self.path, self.line_numbers[token], cause)

    def _field(self, place: int) -> tuple[str, ...]:
        return tuple([word.split("\t")[place] for word in self.words])


def frame_of(text: str, tokens: int) -> bytes:
    """For a sentence with no comment but its text, if that."""
    return (f"# text = {text}\n".encode() if text else b"") + TOKEN * tokens


def check_length(path: Path, line: int, tokens: int) -> None:
    if tokens > MAX_TOKENS:
        cause = f"a sentence of over {MAX_TOKENS:,} tokens, which is the limit; are sentence breaks missing?"
        raise InputError.at(path, line, cause)
