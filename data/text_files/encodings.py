"""Which encoding `--encoding` gives a file, and refusing a file that is not in it."""

import codecs
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from lateen.data.errors import InputError


@dataclass
class Decoding:
    path: Path
    name: str
    advice: str
    """What to do if the file is in another encoding."""
    is_doubted: bool = False
    """Whether the name was given for all files at once, and this one may yet turn out to be UTF-8."""

    @classmethod
    def of(cls, path: Path, option: str | None) -> "Decoding":
        """`option` is a comma list of `ENCODING`, for all files, and `FILE=ENCODING`, where FILE may be a pattern."""
        if option is None:
            return cls(path, "utf-8", "save it as plain text in UTF-8")
        entries = [entry.strip().rpartition("=") for entry in option.split(",")]
        for pattern, _, name in entries:
            if Path(pattern).parts and path.absolute().match(pattern):
                return cls(path, name, "check --encoding")
        name = next((name for pattern, _, name in entries if not pattern), "utf-8")
        if name == "utf-8":
            return cls(path, name, "name its encoding with --encoding")
        return cls(path, name, f"give it an encoding of its own, as in --encoding {option},{path.name}=utf-8", True)

    def in_utf_8(self, text: str, line: int) -> bytes:
        """Text that starts at this line, unless it has a zero, or a byte that could not be decoded."""
        sound, zero, _ = text.partition("\0")
        try:
            batch = sound.encode()
        except UnicodeEncodeError as error:
            sound = sound[: error.start]
        if len(sound) < len(text):
            raise self.error(line + sound.count("\n"), "a binary file, or not" if zero else "not")
        if self.is_doubted and not text.isascii():
            self._refuse_utf_8(text, line)
        return batch

    def error(self, line: int, verdict: str = "not") -> InputError:
        return InputError.at(self.path, line, f"{verdict} {self.name} text; {self.advice}")

    def _refuse_utf_8(self, text: str, line: int) -> None:
        """Latin-1 and its like decode any bytes, so they would garble UTF-8 without a fault."""
        self.is_doubted = False
        with suppress(UnicodeError):
            saved = text.encode(self.name)
            if not saved.decode().isascii() and not codecs.lookup(self.name).name.startswith("utf"):
                lines = text.split("\n")
                raise self.error(line + [one.isascii() for one in lines].index(False), "UTF-8, and not")
