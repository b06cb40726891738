"""A stage's place in its network, from which its seed is drawn.

A place is the operators that lead to the stage. It leaves out their code, their arguments and the corpus, so that an
ablation draws the same random numbers. Stages that differ in nothing else are numbered in the order of their making.
"""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

_SEED = ContextVar("seed", default=0)
_SIBLINGS: ContextVar[dict[str, dict[str, int]] | None] = ContextVar("siblings", default=None)


@contextmanager
def seeding(seed: int) -> Iterator[None]:
    """The stages that are made inside are one network, with this `--seed`. A job does this for its own."""
    tokens = _SEED.set(seed), _SIBLINGS.set({})
    try:
        yield
    finally:
        _SEED.reset(tokens[0])
        _SIBLINGS.reset(tokens[1])


def place_of(operator: str, inputs: Sequence[str], arguments: dict[str, Any]) -> str:
    """`inputs` are the places of the stage's inputs. An argument called `seed` stands for all but the first."""
    route = json.dumps([_SEED.get(), operator, [*inputs[:1], arguments["seed"]] if "seed" in arguments else inputs])
    if (network := _SIBLINGS.get()) is None or not arguments:  # Outside a network there is no order to number by.
        sibling: Any = re.sub("[0-9a-f]{24}", "", json.dumps(arguments))  # Less the hashes of code and inputs.
    else:
        siblings = network.setdefault(route, {})
        sibling = siblings.setdefault(json.dumps(arguments), len(siblings))
    return hashlib.sha256(f"{route} {sibling}".encode()).hexdigest()[:16]
