"""A table of corpora to compare on: CSV, with a row for each corpus and a column for each option."""

import os
import re
from itertools import dropwhile
from pathlib import Path

from lateen.data.errors import InputError, excerpt
from lateen.data.releases import PREFIX
from lateen.data.text_files.lines import read_lines
from lateen.data.text_files.tables import table_rows

_FILES = ("corpus", "test", "lexicon", "constraints", "prior")
COLUMNS = ("name", *_FILES, "tags", "punctuation", "format", "encoding", "language")
_OPTION = re.compile(rf"--({'|'.join(COLUMNS)})\b(?: (induced|none|\S+=\S+))?")
_FOR_PEOPLE = ("comment", "comments", "description", "note", "notes", "remark", "remarks")
_KEYWORDS = ("auto", "none", "universal")


def read_corpus_table(path: Path) -> dict[str, dict[str, str]]:
    """Each corpus's options, by its name. Paths start from the table's folder, and may hold `$VARIABLES`."""
    rows = [row for row in table_rows(read_lines(path), spaces=False) if not row[1][0].startswith("#")]
    # Whatever stands above the header is a title.
    rows = list(dropwhile(lambda row: "corpus" not in map(str.lower, row[1]), rows))
    if len(rows) < 2:
        raise InputError.at(path, 1, "expected a header, such as name,corpus,test, and a row for each corpus")
    number, header = rows[0][0], [name.lower() for name in rows[0][1]]
    for name in filter(None, header):
        if name not in COLUMNS + _FOR_PEOPLE or header.count(name) > 1:
            raise InputError.at(
                path, number, f"the column {excerpt(name)} is repeated or not among {', '.join(COLUMNS)}"
            )
    corpora: dict[str, dict[str, str]] = {}
    for number, cells in rows[1:]:
        options = {name: cell for name, cell in zip(header, cells, strict=False) if cell and name not in _FOR_PEOPLE}
        if "" in options or any(cells[len(header) :]):
            raise InputError.at(path, number, "a cell under no column; put quotes around a comma list")
        if "corpus" not in options:
            raise InputError.at(path, number, "no corpus in this row")
        name = options.pop("name", options["corpus"])
        if name in corpora:
            raise InputError.at(path, number, f"a second corpus named {excerpt(name)}")
        options |= {key: options[key].lower() for key in ("tags", "format") if key in options}
        corpora[name] = {key: _located(cell, path.parent) if key in _FILES else cell for key, cell in options.items()}
    return corpora


def in_terms_of_the_table(error: InputError) -> InputError:
    """An error that advises an option, for a user whose options are columns."""

    def column(option: re.Match[str]) -> str:
        return f"{option[2]} in " * bool(option[2]) + f"the table's column `{option[1]}`"

    return InputError(_OPTION.sub(column, str(error)))


def _located(spec: str, folder: Path) -> str:
    if spec.lower() in _KEYWORDS:
        return spec.lower()
    if spec.startswith(PREFIX):
        return spec
    return ",".join(str(folder / Path(os.path.expandvars(part.strip())).expanduser()) for part in spec.split(","))
