"""How a long computation tells of its progress and keeps its place, without knowing of Luigi or files."""

from typing import Any


class Monitor:
    """Collects a trace. A stage's monitor also shows it in the scheduler, and keeps checkpoints."""

    def __init__(self) -> None:
        self.trace: list[dict[str, Any]] = []
        self.notes: dict[str, Any] = {}

    def step(self, done: float | None = None, **figures: Any) -> None:
        """Record one iteration's figures. `done` is the share of the work that is finished, if known."""
        self.trace.append({"iteration": len(self.trace), **figures})

    def note(self, **notes: Any) -> None:
        """Record figures about the result as a whole."""
        self.notes.update(notes)

    def checkpoint(self, state: Any) -> None:
        """Offer a storable state from which the computation could go on."""

    def resume(self) -> Any:
        """The last checkpoint of an interrupted run, or None.

        Call it once before each loop that offers checkpoints. A loop inside such a loop gets a Monitor of its own.
        """
        return None
