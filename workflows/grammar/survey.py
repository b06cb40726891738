"""What can be read off a network before it runs, whoever wrote it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from lateen.data import records
from lateen.data.corpus import Corpus
from lateen.data.grammar import OpenModel
from lateen.data.grammar.open_counts import Grid
from lateen.workflows.stages import Stage, walk


def open_models_of(goals: Sequence[Stage]) -> list[OpenModel]:
    """The declared models that the stages are given."""
    packed = {
        repr(argument): argument
        for arguments in _arguments(goals)
        for argument in arguments.values()
        if isinstance(argument, dict) and argument.get("record") == OpenModel.__name__
    }
    return [records.unpack(model, {}) for model in packed.values()]


def check_table_sizes(goals: Sequence[Stage], tags: int) -> None:
    """Refuse a model that is too large for a corpus with so many tags, or for the classes that the network induces."""
    for model in open_models_of(goals):
        sizes = [arguments["size"] for arguments in _arguments(goals, "word_classes")]
        Grid.largest(model, max([tags, *sizes])).check_size()


def learned_from(goals: Sequence[Stage], corpus: Corpus) -> Corpus:
    """The words that are in one of the network's views, in their sentences. With no views, or in pieces, all."""
    if any(_arguments(goals, "in_pieces")):
        return corpus
    longest: dict[str, int] = {}
    for view in _arguments(goals, "view"):
        if {"kind", "length"} <= view.keys():
            longest[view["kind"]] = max(view["length"], longest.get(view["kind"], 0))
    numbered, used = replace(corpus, words=np.arange(len(corpus.words))), np.zeros(len(corpus.words), bool)
    for kind, length in longest.items():
        used[numbered.view(kind, length).words] = True
    kept = corpus.only(used)
    return kept.take(np.flatnonzero(kept.lengths)) if longest else corpus


def _arguments(goals: Sequence[Stage], operator: str = "") -> Iterator[dict[str, Any]]:
    recipes = (stage.recipe for stage in walk(goals))
    return (each["arguments"] for each in recipes if "arguments" in each and operator in ("", each.get("operator")))
