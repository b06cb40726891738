"""`Induce`: the most accurate network that we have found for each kind of tags. `docs/results.md` has the evidence."""

from dataclasses import replace

from lateen.data.corpus import MAX_WORDS
from lateen.data.grammar import DBM3, DMV, RICH, Model
from lateen.workflows.grammar.networks import LONG, SHORT
from lateen.workflows.grammar.operators import agreed_trees, soft_em, strictly, structural_bias
from lateen.workflows.grammar.text import Text
from lateen.workflows.stages import Stage, scope

MEDIUM = 20
INVENTORIES = (28, 32, 36, 40, 44, 48, 52, 56)


def induce(text: Text) -> list[Stage]:
    """The members of a grammar that parses by consensus."""
    if text.words is None:
        return _under_prior(text) if text.prior else _agreed([text], _under_bias(text, RICH, DMV, DBM3))
    inventories, members = [], []
    for number, size in enumerate(INVENTORIES):
        with scope(f"{size} classes"):
            inventories.append(classed := text.variant(number).in_classes(size))
            members += _under_prior(classed)[:1] if text.prior else _under_bias(classed, RICH)
    return _agreed(inventories[1::3], members)  # Fewer members parse sooner.


def _under_prior(text: Text) -> list[Stage]:
    """EM stops early, since it drifts from the prior towards what is merely likely."""
    return [
        soft_em(text.nothing, text.split(SHORT), RICH, steps=5).named("fragments"),
        soft_em(text.nothing, text.short(LONG), RICH, steps=8).named("sentences"),
    ]


def _under_bias(text: Text, *models: Model) -> list[Stage]:
    """With no prior, learn under a bias that is read off the text. The grammar then parses without it."""
    view = strictly(replace(text, prior=structural_bias(text.corpus)).short(MEDIUM))
    return [soft_em(text.nothing, view, model, steps=25).named(f"{model.name} EM") for model in models]


def _agreed(texts: list[Text], members: list[Stage]) -> list[Stage]:
    """For each text, the counts of the trees that the members agree on."""
    return [agreed_trees(members, text.raw(MAX_WORDS), RICH) for text in texts]
