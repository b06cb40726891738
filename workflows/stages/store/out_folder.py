"""A run's `--out` folder, which holds the whole results of one recipe, and loses nothing of the user's."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock

from lateen.data import records
from lateen.data.errors import InputError
from lateen.data.files import TEMPORARY_SUFFIX, file_digest, write_text, writing
from lateen.workflows.stages.messages import say

_LIST, _LOCK = ".lateen-run.json", ".lateen-lock"
_WORKING_FILE = "parsed.conllu"  # People correct it and give it back as the corpus, so it is never absent.


class OutFolder:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._read_list()

    def _read_list(self) -> None:
        """The `key`, `summary` and `origin` of the run that last wrote here, and the digests its `files` may have."""
        self.key, self.summary, self.origin, self.files = None, None, None, dict[str, list[str]]()
        with suppress(FileNotFoundError, NotADirectoryError, ValueError, LookupError, TypeError):
            listing = json.loads((self.folder / _LIST).read_bytes())
            inside = (name for name in listing["files"] if not Path(name).anchor and ".." not in Path(name).parts)
            files = {name: list(listing["files"][name]) for name in inside}
            self.key, self.summary, self.files = listing["key"], listing["summary"], files
            self.origin = listing["origin"]

    def _is_ours(self, name: str) -> bool:
        return (self.folder / name).is_file() and file_digest(self.folder / name) in self.files.get(name, [])

    def summary_of(self, key: str) -> str | None:
        """The run's summary, if the folder holds all the results of this recipe, unchanged."""
        return self.summary if self.key == key and all(map(self._is_ours, self.files)) else None

    def refuse_overwriting(self, inputs: Iterable[Path], names: Iterable[str]) -> None:
        """Refuse to write or remove a file that the run reads."""
        touched = {self.folder.resolve() / name for name in [*names, *self.files, ""]}
        for path in inputs:
            if path.resolve() in touched or path.parent.resolve() / path.name in touched:
                raise InputError(f"{path}: --out {self.folder} would overwrite this input; choose another --out")

    def expire(self, key: str) -> None:
        """Leave this run's results in place, but have its job run again."""
        with FileLock(self.folder / _LOCK):
            self._read_list()
            if self.key == key:
                self._write_list(key, None, self.files)

    def note_origin(self, key: str, origin: dict[str, Any]) -> None:
        """Keep what this run's results were made from, by which a rerun knows them without planning."""
        with suppress(OSError), FileLock(self.folder / _LOCK):
            self._read_list()
            if self.key == key:
                self._write_list(key, self.summary, self.files, origin)

    def publish(self, key: str, summary: str, contents: dict[str, bytes]) -> None:
        """Replace the last run's files. The list names both runs' until the end, so a crash strands none."""
        with FileLock(self.folder / _LOCK), ExitStack() as renames:
            self._read_list()
            for leftover in self.folder.glob(f".*{TEMPORARY_SUFFIX}"):
                leftover.unlink()
            new = {name: [hashlib.sha256(data).hexdigest()] for name, data in contents.items()}
            for name in sorted(contents, key=_WORKING_FILE.__eq__):  # The last is renamed first.
                (file := renames.enter_context(writing(self.folder / name))).write(contents[name])
                file.flush()  # So a full disk shows before anything is removed.
            both = {name: self.files.get(name, []) + new.get(name, []) for name in self.files | new}
            self._write_list(None, None, both)
            for name in self.files:
                path, stays = self.folder / name, name == _WORKING_FILE and name in contents
                if os.path.lexists(path) and not self._is_ours(name):
                    kept = next(free for n in count(1) if not (free := Path(f"{path}.kept-{n}")).exists())
                    shutil.copy2(path, kept) if stays else path.rename(kept)
                    say(f"{path} was edited or not written by Lateen; it is kept as {kept.name}")
                elif not stays:
                    path.unlink(missing_ok=True)
            renames.close()
            self._write_list(key, summary, new)

    def _write_list(self, key: str | None, summary: str | None, files: Any, origin: Any = None) -> None:
        listing = {"format": records.FORMAT_VERSION, "key": key, "summary": summary, "files": files, "origin": origin}
        write_text(self.folder / _LIST, json.dumps(listing, indent=2))
        self._read_list()
