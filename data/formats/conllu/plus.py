"""CoNLL-U Plus, whose `# global.columns` line names the columns. It is read as the CoNLL-U that says the same."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from lateen.data.errors import InputError
from lateen.data.sentence import EMPTY

_STANDARD = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
_HEADER = re.compile(r"#\s*global\.columns\s*=(.*)")


def in_standard_columns(path: Path, batches: Iterable[bytes]) -> Iterator[bytes]:
    """Line for line. A column that CoNLL-U lacks joins MISC under its name, as `NER:TAG=B-LOC`."""
    names, first = _STANDARD, 1
    for batch in batches:
        if names != _STANDARD or b"global.columns" in batch:
            lines = batch.decode().split("\n")
            for place, line in enumerate(lines):
                if header := _HEADER.match(line):
                    names = header[1].upper().split()
                    if not {"ID", "FORM"} <= set(names) or len(set(names)) < len(names):
                        raise InputError.at(path, first + place, "the columns must have ID and FORM, and none twice")
                    lines[place] = line if names == _STANDARD else f"# global.columns = {' '.join(_STANDARD)}"
                elif line.strip() and not (line[0] == "#" and (names[0] == "ID" or "\t" not in line)):
                    lines[place] = _standard(path, first + place, names, line.rstrip().split("\t"))
            batch = "\n".join(lines).encode()
        first += batch.count(b"\n")
        yield batch


def _standard(path: Path, number: int, names: list[str], fields: list[str]) -> str:
    if len(fields) != len(names):
        cause = f"expected the {len(names)} columns that global.columns names, separated by tabs; found {len(fields)}"
        raise InputError.at(path, number, cause)
    row = dict(zip(names, fields, strict=True))
    *standard, misc = [row.pop(name, EMPTY) for name in _STANDARD]
    others = [f"{name}=" + value.replace("|", r"\p") for name, value in row.items() if value != EMPTY]
    return "\t".join([*standard, "|".join([misc] * (misc != EMPTY) + others) or EMPTY])
