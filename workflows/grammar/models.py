"""Declaring a model, and the models that `--model` names."""

import pkgutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from lateen.data.errors import InputError, excerpt
from lateen.data.grammar import MODELS, AnyModel, Estimate, OpenModel
from lateen.kernels.open_models.estimation import RuleCounts
from lateen.kernels.open_models.log_linear import log_linear
from lateen.workflows.stages.jobs.inputs import rests_on_more_than_files
from lateen.workflows.stages.network.code_digest import code_digest

__all__ = [
    "DISTANCE",
    "LEXICAL",
    "LOG_LINEAR",
    "SIBLING",
    "Estimate",
    "RuleCounts",
    "define_model",
    "log_linear",
    "model_named",
]


def define_model(
    name: str,
    *,
    root: str | Sequence[str] = "child",
    child: str | Sequence[str] = "child | head side",
    stop: str | Sequence[str] = "decision | head side valence",
    smoothing: float = 1.0,
    back_off: float = 10.0,
    words: int = 100,
    distances: Sequence[int] = (1, 2, 3, 5, 9),
    groups: Mapping[str, Sequence[str]] | None = None,
    m_step: Callable[[RuleCounts], Any] | None = None,
) -> OpenModel:
    """A model from its distributions, each `outcomes | context | coarser context`. By default they are DMV's.

    `m_step` is a module-level function from the counts of one kind of rule to their weights, or to an Estimate.
    """
    given = {"root": root, "child": child, "stop": stop}
    distributions = {kind: [texts] if isinstance(texts, str) else list(texts) for kind, texts in given.items()}
    tags = {
        group: members.split() if isinstance(members, str) else list(members)
        for group, members in (groups or {}).items()
    }
    model = OpenModel(name, distributions, smoothing, back_off, words, list(distances), tags)
    if m_step is None:
        return model
    if "<" in getattr(m_step, "__qualname__", "<"):
        raise InputError(f"the model {name}: its M-step must be a function at the top of a module, for workers to find")
    return replace(model, m_step=f"{m_step.__module__}:{m_step.__qualname__}", m_step_code=code_digest(m_step))


SIBLING = define_model(
    "sibling",
    child="child | head side valence sibling | head side valence",
    stop="decision | head side valence sibling | head side valence",
)
"""The second-order DMV of Yang, Jiang, Han and Tu (2020), which backs off where theirs has a neural network."""

LEXICAL = define_model(
    "lexical",
    root="child_word | complete",
    child=[
        "child | head_word side valence across | head side valence across | head side",
        "child_word | child head side | child",
    ],
    stop="decision | head_word side valence distance complete | head side valence distance | head side valence",
    back_off=30.0,
    words=200,
)
"""Tells the commonest forms apart, and backs off to their categories."""

DISTANCE = define_model(
    "distance",
    root="child | complete",
    child=["child | head side valence across | head side", "distance | head child side | child side"],
    stop="decision | edge head side valence | edge side valence",
)
"""Draws each arc's length too. Alone it drifts towards chains, but in a consensus it keeps the others' arcs short."""

_HEADS = ("head", "head_group")
_TEMPLATES = {
    "root": ["child", "child_group"],
    "child": [
        f"{head} {child} {side}" for head in _HEADS for child in ("child", "child_group") for side in ("side", "")
    ],
    "stop": [f"decision {head} {rest}" for head in _HEADS for rest in ("side valence", "side", "valence", "")],
}


def shared_features(counts: RuleCounts) -> Estimate:
    """Each rule, and what it shares with others once nouns or verbs are pooled, or its side or valence is ignored."""
    return log_linear(counts, _TEMPLATES[counts.kind])


LOG_LINEAR = define_model(
    "log-linear",
    groups={
        "noun": "NOUN PROPN PRON NN NNS NNP NNPS PRP",
        "verb": "VERB AUX VB VBD VBG VBN VBP VBZ MD",
    },
    m_step=shared_features,
)
"""DMV with the kinds of feature of Berg-Kirkpatrick, Bouchard-Côté, DeNero and Klein (2010)."""

NAMED: dict[str, AnyModel] = MODELS | {model.name: model for model in (SIBLING, LOG_LINEAR, LEXICAL, DISTANCE)}
MODEL_HELP = f"{', '.join(NAMED)}, or one of yours as module.NAME."


def model_named(name: str, smoothing: float | None = None) -> AnyModel:
    """What `--model` and `--smoothing` say."""
    model = NAMED.get(name) or _imported(name)
    return model if smoothing is None else replace(model, smoothing=smoothing)


def _imported(name: str) -> AnyModel:
    rests_on_more_than_files()
    try:
        model = pkgutil.resolve_name(name) if "." in name or ":" in name else None
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"--model {excerpt(name)}: {error}; is its folder on PYTHONPATH?") from None
    if not isinstance(model, AnyModel):
        raise InputError(f"--model {excerpt(name)}: expected {MODEL_HELP.rstrip('.')}")
    return model
