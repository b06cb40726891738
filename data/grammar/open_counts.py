"""The counts of an open model, in tables that have an axis for each thing that it looks at."""

from collections.abc import Sequence
from dataclasses import field, replace
from functools import cached_property
from math import prod
from typing import Any

import numpy as np

from lateen.data.arrays import Floats, Ints, numbered
from lateen.data.categories import Categories
from lateen.data.corpus import Corpus
from lateen.data.errors import InputError
from lateen.data.grammar.counts import Counts
from lateen.data.grammar.models import DBM3
from lateen.data.grammar.open_model import AXES, WORD_ROLES, OpenModel
from lateen.data.grammar.tables import Table
from lateen.data.records import fingerprint, record

MAX_CELLS = 2**24
"""Of one table, which then takes 128 MB."""


@record
class Grid:
    """The axes of a model's tables over some categories. What the model ignores has length 1.

    An axis such as `head_word` has an entry for each category's other forms, and then one for each listed form.
    """

    model: OpenModel
    categories: Categories
    forms: list[str]
    """In lower case."""
    form_categories: Ints

    @classmethod
    def suited_to(cls, model: OpenModel, corpus: Corpus) -> "Grid":
        """With the corpus's commonest pairs of form and category."""
        grid, size = cls(model, corpus.categories, [], np.zeros(0, int)), len(corpus.categories)
        if model.reads_words:
            forms, numbers = numbered([word.lower() for word in corpus.vocabulary])
            pairs, counts = np.unique(numbers[corpus.words].astype(np.int64) * size + corpus.tags, return_counts=True)
            pairs = pairs[np.argsort(-counts, kind="stable")[: model.words]]
            grid = replace(grid, forms=[forms[form] for form in pairs // size], form_categories=pairs % size)
        grid.check_size()
        return grid

    @classmethod
    def largest(cls, model: OpenModel, categories: int) -> "Grid":
        """Of the size that any corpus with so many categories gives at most."""
        names = Categories.of_tags(list(map(str, range(categories))))
        return cls(model, names, [""] * model.words, np.zeros(model.words, int))

    def check_size(self) -> None:
        """Refuse tables that are too large."""
        for kind in AXES:
            if (cells := prod(self.shape(kind))) > MAX_CELLS:
                cause = f"its {kind} table would have {cells:,} cells, and the limit is {MAX_CELLS:,}"
                raise InputError(f"the model {self.model.name}: {cause}; use fewer categories, words or distances")

    @cached_property
    def key(self) -> str:
        """Equal for grids whose tables mean the same, whatever their smoothing and M-step."""
        axes = [[self.axes(kind), self.shape(kind)] for kind in AXES]
        return fingerprint([axes, self.model.distances, self.forms, self.form_categories, self.categories.names])

    def axes(self, kind: str) -> tuple[str, ...]:
        names = self.model.names(kind)
        return tuple(f"{role}_word" if f"{role}_word" in names else role for role in AXES[kind])

    def shape(self, kind: str) -> tuple[int, ...]:
        size, roles = len(self.categories), self.model.roles(kind)
        lengths = {"distance": len(self.model.distances)} | dict.fromkeys(WORD_ROLES, size)
        lengths |= {f"{role}_word": size + len(self.forms) for role in WORD_ROLES}
        return tuple(
            lengths.get(axis, 2) if role in roles else 1 for role, axis in zip(AXES[kind], self.axes(kind), strict=True)
        )

    def table(self, kind: str, values: Floats) -> Table:
        """An array of `shape(kind)`, with its names."""
        return Table(self.axes(kind), values, self._coarser[kind])

    def word_entries(self, corpus: Corpus) -> Ints:
        """[word]: its entry on an axis such as `head_word`."""
        size, places = len(self.categories), {form: place for place, form in enumerate(dict.fromkeys(self.forms), 1)}
        entries = np.tile(np.arange(size), (len(places) + 1, 1))
        entries[[places[form] for form in self.forms], self.form_categories] = size + np.arange(len(self.forms))
        present, words = np.unique(corpus.words, return_inverse=True)
        rows = np.array([places.get(corpus.vocabulary[word].lower(), 0) for word in present.tolist()], int)
        return entries[rows[words], corpus.tags]

    @cached_property
    def _coarser(self) -> dict[str, dict[str, tuple[str, Ints]]]:
        # No tag has a tab, so a group's name cannot meet a category's.
        named = {tag: f"\t{name}" for name, tags in self.model.groups.items() for tag in tags}
        groups = numbered([named.get(tag, tag) for tag in self.categories.tags])[1]
        of_entry = np.append(np.arange(len(groups)), self.form_categories)
        coarser: dict[str, dict[str, tuple[str, Ints]]] = {kind: {} for kind in AXES}
        for kind, names in coarser.items():
            for role in sorted(self.model.roles(kind) & set(WORD_ROLES)):
                if (axis := f"{role}_word") in self.axes(kind):
                    names |= {role: (axis, of_entry), f"{role}_group": (axis, groups[of_entry])}
                else:
                    names[f"{role}_group"] = role, groups
        return coarser


@record
class Estimate:
    """What an M-step makes of one table."""

    weights: Floats
    """They broadcast with the table."""
    log_prior: float = 0.0
    """What the M-step adds to the log likelihood in the objective that it maximises, as EM's stopping test must."""
    state: Any = None
    """A storable value for the next M-step to start from."""


@record
class OpenCounts(Counts):
    """`root`, `child` and `stop` are what the built-in models and the transforms see of the model's `own` tables."""

    grid: Grid = field(kw_only=True)
    own: dict[str, Floats] = field(kw_only=True)
    estimates: dict[str, Estimate] | None = field(kw_only=True, default=None)
    """Those of the model's own M-step, if it has one, so that parsing needs none of its code."""

    @property
    def reads_words(self) -> bool:
        return super().reads_words or bool(self.grid.forms)

    def own_table(self, kind: str) -> Table:
        """The model's counts of `root`, `child` or `stop`."""
        return self.grid.table(kind, self.own[kind])

    def plus(self, others: Sequence[Counts]) -> Counts:
        """The sum keeps this model if all have its grid. With its own M-step, it has their mean weights."""
        plain = super().plus(others)
        parts = [part for part in (self, *others) if isinstance(part, OpenCounts) and part.grid.key == self.grid.key]
        if len(parts) <= len(others):
            return plain
        own = {kind: np.sum([part.own[kind] for part in parts], axis=0) for kind in AXES}
        fitted = [part.estimates for part in parts if part.estimates]
        estimates = self.estimates and {
            kind: Estimate(np.mean(np.broadcast_arrays(*(each[kind].weights for each in fitted)), 0)) for kind in AXES
        }
        return self._like(plain, self.grid, own, estimates)

    def with_tables(self, **tables: Floats) -> Counts:
        """Changed tables no longer agree with the model's own, and so are read as DBM-3."""
        if not tables:
            return super().with_tables()
        return Counts(self.categories, self.root, self.child, self.stop, DBM3).with_tables(**tables)

    def with_unseen(self) -> "OpenCounts":
        """Under a model's own M-step, the new category has the mean weights of the others."""
        plain, n = self.with_tables(root=self.root).with_unseen(), len(self.categories)

        def padded(kind: str, values: Floats, share: float) -> Floats:
            values = np.broadcast_to(values, self.grid.shape(kind))
            for place, role in enumerate(AXES[kind]):
                if role in WORD_ROLES and role in self.grid.model.roles(kind):
                    values = np.insert(values, n, share * values.take(range(n), place).mean(place), place)
            return values

        grid = replace(self.grid, categories=plain.categories)
        own = {kind: padded(kind, values, 0) for kind, values in self.own.items()}
        estimates = self.estimates and {
            kind: Estimate(padded(kind, estimate.weights, 1)) for kind, estimate in self.estimates.items()
        }
        return self._like(plain, grid, own, estimates)

    def _like(
        self, plain: Counts, grid: Grid, own: dict[str, Floats], estimates: dict[str, Estimate] | None
    ) -> "OpenCounts":
        tables = plain.root, plain.child, plain.stop
        return OpenCounts(plain.categories, *tables, self.model, grid=grid, own=own, estimates=estimates)
