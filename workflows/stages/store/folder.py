"""The store's folder: where each file lies, and the locks and notes by which processes tell of their work."""

import json
import os
import uuid
from collections.abc import Container, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import BaseFileLock, FileLock, Timeout

from lateen.data.errors import InputError, one_line
from lateen.data.files import write_text

WHOLE_STORE = "store"
"""The lock under which networks are registered and files are removed."""


class StoreFolder:
    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        self.folder = Path(folder or os.environ.get("LATEEN_STORE") or ".lateen").expanduser().absolute()
        self.stages = self.folder / "stages"
        self.locks = self.folder / "locks"

    def recipe_file(self, key: str) -> Path:
        return self.stages / f"{key}.json"

    def value_file(self, key: str) -> Path:
        return self.stages / f"{key}.npz"

    def checkpoint_file(self, key: str) -> Path:
        return self.stages / f"{key}.checkpoint.npz"

    def state_file(self, key: str) -> Path:
        return self.stages / f"{key}.state.json"

    def has(self, key: str) -> bool:
        return self.value_file(key).exists()

    def lock(self, name: str) -> BaseFileLock:
        """A lock of the operating system's, which ends with its process however that ends."""
        return FileLock(self.locks / f"{name}.lock", thread_local=False)

    def is_locked(self, name: str) -> bool:
        lock = self.lock(name)
        try:
            if Path(lock.lock_file).exists():
                lock.acquire(blocking=False)
                lock.release()
        except OSError as error:
            return isinstance(error, Timeout)
        return False

    def state(self, key: str) -> dict[str, Any]:
        """What an unfinished task last told of itself: how far it is, or its `error`."""
        try:
            return json.loads(self.state_file(key).read_bytes())
        except (OSError, ValueError):
            return {}

    def set_state(self, key: str, **state: Any) -> None:
        with suppress(OSError):  # A full disk has its own message, from the file that matters.
            write_text(self.state_file(key), json.dumps(state))

    @contextmanager
    def noting_failure(self, name: str, label: str) -> Iterator[None]:
        """Leave an exception's message in the state of a stage or run, for other processes and `lateen status`."""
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

    def entry(self, key: str) -> dict[str, Any]:
        """A stage's `kind`, `label`, `module`, `task`, `needs` and `recipe`."""
        try:
            return json.loads(self.recipe_file(key).read_bytes())
        except (FileNotFoundError, ValueError):
            raise InputError(f"{self.recipe_file(key)}: missing or damaged; run the whole job again") from None

    @contextmanager
    def leasing(self, keys: Iterable[str], owner: str) -> Iterator[None]:
        """Keep `gc` and `forget` from these stages until the block or the process ends."""
        name = f"{owner}-{uuid.uuid4().hex[:8]}"
        lease = self.locks / f"{name}.lease"
        with ExitStack() as stack:
            with self.lock(WHOLE_STORE):
                stack.callback(Path(self.lock(name).lock_file).unlink, missing_ok=True)
                stack.enter_context(self.lock(name))
                stack.callback(lease.unlink, missing_ok=True)
                write_text(lease, " ".join(keys))
            yield

    def leases(self) -> list[Path]:
        """A file of keys for each network that a living process holds, named for its owner."""
        return [lease for lease in self.locks.glob("*.lease") if self.is_locked(lease.stem)]

    def is_leased_by(self, owner: str) -> bool:
        return any(self.is_locked(lease.stem) for lease in self.locks.glob(f"{owner}-*.lease"))
