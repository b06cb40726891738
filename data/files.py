"""Files by name: finding the user's, and writing one whole or not at all."""

import glob
import hashlib
import os
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from lateen.data.errors import InputError

STANDARD_INPUT = Path("-")
SAMPLE = Path(__file__).parent / "sample" / "english.conllu"
TEMPORARY_SUFFIX = ".lateen-tmp"

_NOT_A_CORPUS = re.compile(
    r"(readme|licen[cs]e|contributing)(\.\w+)?|stats\.xml|eval\.log|thumbs\.db|desktop\.ini|\..*|~\$.*|.*(~|\.bak)",
    re.IGNORECASE,
)
_TREEBANK = re.compile(r"\.conll[ux]?(\.gz)?$", re.IGNORECASE)


def find_files(spec: str | os.PathLike[str]) -> list[Path]:
    """The files that a path, a folder, a glob or a comma list of these stands for."""
    # Unlike Path's methods, those of os.path accept any text: a long list, or ~ before an unknown name.
    name = os.path.expanduser(spec)  # noqa: PTH111
    if os.path.isdir(name):  # noqa: PTH112
        return _files_in(Path(name))
    if name == str(STANDARD_INPUT) or os.path.lexists(name):
        return [Path(name)]
    matches = [Path(match) for match in sorted(glob.glob(name, recursive=True))]  # noqa: PTH207
    if files := [match for match in matches if not match.is_dir()]:
        return [file for file in files if not _NOT_A_CORPUS.fullmatch(file.name)] or files
    if matches:
        return [file for folder in matches for file in _files_in(folder)]
    if "," in name and (parts := list(filter(None, map(str.strip, name.split(","))))):
        return [file for part in parts for file in find_files(part)]
    raise InputError(f"{spec or repr(spec)}: no such file")


def _files_in(folder: Path) -> list[Path]:
    files = sorted(file for file in folder.iterdir() if file.is_file() and not _NOT_A_CORPUS.fullmatch(file.name))
    if not files:
        raise InputError(f"{folder}: the folder holds no corpus files; for those in folders under it, give {folder}/**")
    # Released treebanks come with their plain text beside them.
    return [file for file in files if _TREEBANK.search(file.name)] or files


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def temporary_beside(path: Path) -> Path:
    """A hidden name in the same folder, from which a rename is atomic."""
    return path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}{TEMPORARY_SUFFIX}")


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """Open a file that appears under its name only once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = temporary_beside(path)
    try:
        with temporary.open("wb") as file:
            yield file
        temporary.replace(path)
    except OSError as error:
        named = error.filename and not str(error.filename).endswith(TEMPORARY_SUFFIX)
        raise OSError(error.errno, error.strerror, error.filename if named else str(path)) from None
    finally:
        temporary.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    """In UTF-8, whole or not at all."""
    with writing(path) as file:
        file.write(text.encode())
