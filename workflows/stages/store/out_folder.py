"""A run's `--out` folder, which holds the whole results of one recipe, and loses nothing of the user's."""

import hashlib
import json
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock

from lateen.data import records
from lateen.data.errors import InputError
from lateen.data.files import TEMPORARY_SUFFIX, temporary_beside, write_text
from lateen.workflows.messages import say

_LIST, _LOCK = ".lateen-run.json", ".lateen-lock"


def _write(temporary: Path, data: bytes, meant_for: Path) -> None:
    try:
        temporary.parent.mkdir(parents=True, exist_ok=True)
        temporary.write_bytes(data)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(meant_for)) from None


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class OutFolder:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @property
    def key(self) -> str | None:
        """The key of the run that last wrote its results here."""
        return self._listing()["key"]

    @property
    def names(self) -> list[str]:
        """The files that that run wrote."""
        return list(self._listing()["files"])

    def _listing(self) -> dict[str, Any]:
        try:
            listing = json.loads((self.folder / _LIST).read_bytes())
            inside = (name for name in listing["files"] if not Path(name).anchor and ".." not in Path(name).parts)
            files = {name: list(listing["files"][name]) for name in inside}
            return {"key": listing["key"], "summary": listing["summary"], "files": files}
        except (FileNotFoundError, NotADirectoryError, ValueError, LookupError, TypeError):
            return {"key": None, "summary": None, "files": {}}

    def _is_ours(self, name: str, listing: dict[str, Any]) -> bool:
        return (self.folder / name).is_file() and file_digest(self.folder / name) in listing["files"].get(name, [])

    def summary_of(self, key: str) -> str | None:
        """The run's summary, if the folder holds all the results of this recipe, unchanged."""
        listing = self._listing()
        whole = listing["key"] == key and all(self._is_ours(name, listing) for name in listing["files"])
        return listing["summary"] if whole else None

    def refuse_overwriting(self, inputs: Iterable[Path], names: Iterable[str]) -> None:
        """Refuse to write or remove a file that the run reads."""
        touched = {self.folder.resolve() / name for name in [*names, *self._listing()["files"], ""]}
        for path in inputs:
            if path.resolve() in touched or path.parent.resolve() / path.name in touched:
                raise InputError(f"{path}: --out {self.folder} would overwrite this input; choose another --out")

    def expire(self, key: str) -> None:
        """Leave this run's results in place, but have its job run again."""
        with FileLock(self.folder / _LOCK):
            if (listing := self._listing())["key"] == key:
                self._write_list(key, None, listing["files"])

    def publish(self, key: str, summary: str, contents: dict[str, bytes]) -> None:
        """Replace the last run's files. The list names both runs' until the end, so a crash strands none."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self.folder / _LOCK):
            old = self._listing()
            new = {name: [hashlib.sha256(data).hexdigest()] for name, data in contents.items()}
            both = {name: old["files"].get(name, []) + new.get(name, []) for name in {*old["files"], *new}}
            temporaries = {name: temporary_beside(self.folder / name) for name in contents}
            try:
                for name, temporary in temporaries.items():
                    _write(temporary, contents[name], self.folder / name)
                self._write_list(None, None, both)
                for name in both:
                    self._clear(name, self._is_ours(name, {"files": both}))
                for name, temporary in temporaries.items():
                    temporary.replace(self.folder / name)
                self._write_list(key, summary, new)
            finally:
                for leftover in self.folder.glob(f".*{TEMPORARY_SUFFIX}"):
                    leftover.unlink()

    def _clear(self, name: str, ours: bool) -> None:
        path = self.folder / name
        if ours:
            path.unlink()
        elif path.exists() or path.is_symlink():
            kept = next(free for n in count(1) if not (free := path.with_name(f"{name}.kept-{n}")).exists())
            path.rename(kept)
            say(f"{path} was edited or not written by Lateen; it is kept as {kept.name}")

    def _write_list(self, key: str | None, summary: str | None, files: dict[str, list[str]]) -> None:
        listing = {"format": records.FORMAT_VERSION, "key": key, "summary": summary, "files": files}
        write_text(self.folder / _LIST, json.dumps(listing, indent=2))
