"""The store's folder: where each file lies, and the locks and notes by which processes tell of their work."""

import json
import os
import uuid
from collections.abc import Container, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import BaseFileLock, FileLock, Timeout

from lateen.data.errors import InputError, one_line
from lateen.data.files import write_text

WHOLE_STORE = "store"  # The lock under which leases are taken and files are removed.
PYTHON = "python"  # The owner of the leases on what is computed outside any run.


class StoreFolder:
    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        self.folder = Path(folder or os.environ.get("LATEEN_STORE") or ".lateen").expanduser().absolute()
        self.stages, self.locks, self.runs = (self.folder / name for name in ("stages", "locks", "runs"))

    def file(self, key: str, kind: str = "npz") -> Path:
        """A stage's value; or its recipe (`json`), its `checkpoint.npz` or its `state.json`."""
        return self.stages / f"{key}.{kind}"

    def has(self, key: str) -> bool:
        return self.file(key).exists()

    def entry(self, key: str) -> dict[str, Any]:
        """A stage's `kind`, `label`, `module`, `task`, `needs` and `recipe`."""
        with suppress(FileNotFoundError, ValueError):
            return json.loads(self.file(key, "json").read_bytes())
        raise InputError(f"{self.file(key, 'json')}: missing or damaged; run the whole job again")

    def state(self, name: str) -> dict[str, Any]:
        """What an unfinished stage or run last told of itself: how far it is, or its `error`."""
        with suppress(OSError, ValueError):
            return json.loads(self.file(name, "state.json").read_bytes())
        return {}

    def status(self, key: str) -> str:
        if self.has(key):
            return "done"
        return "running" if self.is_locked(key) else "failed" if "error" in self.state(key) else "pending"

    def set_state(self, name: str, **state: Any) -> None:
        with suppress(OSError):  # A full disk has its own message, from the file that matters.
            write_text(self.file(name, "state.json"), json.dumps(state, default=lambda array: array.tolist()))

    @contextmanager
    def noting_failure(self, name: str, label: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.set_state(name, error=one_line(error))
            error.add_note(label)
            raise

    def failures(self, names: Container[str]) -> dict[str, dict[str, Any]]:
        """The states of those among these stages and runs that failed."""
        told = (file.name.partition(".")[0] for file in self.stages.glob("*.state.json"))
        return {name: state for name in told if name in names and "error" in (state := self.state(name))}

    def lock(self, name: str) -> BaseFileLock:
        """A lock of the operating system's, which ends with its process however that ends."""
        return FileLock(self.locks / f"{name}.lock", thread_local=False)

    def is_locked(self, name: str) -> bool:
        try:
            if Path((lock := self.lock(name)).lock_file).exists():
                with lock.acquire(blocking=False):
                    pass
        except OSError as error:
            return isinstance(error, Timeout)
        return False

    @contextmanager
    def leasing(self, owner: str) -> Iterator[None]:
        """Keep `gc` and `forget` from a run's stages, or for PYTHON from all, until the block or the process ends."""
        with self.lock(WHOLE_STORE):
            (lease := self.lock(f"{owner}-{uuid.uuid4().hex[:8]}")).acquire()
        try:
            yield
        finally:
            Path(lease.lock_file).unlink(missing_ok=True)
            lease.release()

    def is_leased_by(self, owner: str) -> bool:
        return any(self.is_locked(lease.stem) for lease in self.locks.glob(f"{owner}-*.lock"))
