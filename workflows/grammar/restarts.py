"""The baseline that a network has to beat: EM from random trees, again and again, for the same CPU time."""

import math
from collections.abc import Sequence
from functools import cached_property

from lateen.data.grammar import DBM3
from lateen.workflows.grammar.corpora import Corpora
from lateen.workflows.grammar.networks import SHORT
from lateen.workflows.grammar.operators import soft_em
from lateen.workflows.grammar.plan import plan_network
from lateen.workflows.grammar.starts import start_on
from lateen.workflows.grammar.text import Text
from lateen.workflows.stages import Stage, Store, scope, seeding

_MOST = 200


class Restarts:
    """The one sequence of runs that a corpus and a seed give, and what the store knows of them."""

    def __init__(self, corpora: Corpora, name: str, seed: int, store: Store) -> None:
        self._corpora, self._seed, self._store = corpora, seed, store
        self._scope = f"{name} / restarts / seed {seed}"
        self._runs: list[Stage] = []
        self._spent: list[float] = []
        """The CPU seconds up to the end of each run that has been timed."""

    def within(self, seconds: float) -> list[Stage]:
        """The runs up to the one that spends the time, or else up to the first that is unfinished."""
        for number in range(_MOST):
            if number == len(self._spent):
                if not self._store.has(self._run(number).key):
                    return self._runs[:number]
                shared = self._store.cpu_seconds([self._text.corpus]) if number else 0  # Inducing classes, if any.
                self._spent.append(sum(self._spent[-1:]) + self._store.cpu_seconds([self._runs[number]]) - shared)
            if self._spent[number] >= seconds:
                break
        return self._runs[: number + 1]

    def still_needed(self, seconds: float) -> list[Stage]:
        """The next runs, about as many as would spend the time. None once it is spent."""
        if not (timed := len(self.within(seconds))):
            return [self._run(0)]
        if (spent := self._spent[timed - 1]) >= seconds:
            return []
        # Runs differ in length, so a guess from a few of them is trusted only so far.
        more = math.ceil(timed * min((seconds - spent) / max(spent, 1e-9), 3))
        return [self._run(number) for number in range(timed, min(timed + more, _MOST))]

    def best_within(self, seconds: float) -> tuple[Sequence[Stage], float]:
        """The grammar and parse of the likeliest of as many runs as spend the time, and the time that they spent."""
        runs = self.within(seconds)
        best = min(runs, key=lambda run: self._store.notes(run)["cross_entropy"])
        with scope(self._scope), scope(best.path[-2]):
            return plan_network("restarts", lambda _: best, self._corpora, self._seed).goals, self._spent[len(runs) - 1]

    @cached_property
    def _text(self) -> Text:
        with scope(self._scope), seeding(self._seed):
            return Text.over(self._corpora, self._seed)

    def _run(self, number: int) -> Stage:
        if number == len(self._runs):
            text = self._text
            with scope(self._scope), scope(f"start {number + 1}"), seeding(self._seed):
                view = text.variant(number).raw(SHORT)
                self._runs.append(soft_em(start_on(view, text, "random"), view, DBM3, tolerance=1e-4))
        return self._runs[number]
