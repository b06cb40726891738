"""`Induce`: the most accurate network that we have found for each kind of tags. `docs/results.md` has the evidence."""

from dataclasses import replace

from lateen.data.categories import MAX_CATEGORIES
from lateen.data.corpus import MAX_WORDS, Corpus
from lateen.data.grammar import DBM3, DMV, RICH, AnyModel
from lateen.workflows.grammar.networks import LONG, SHORT
from lateen.workflows.grammar.operators import agreed_trees, soft_em, strictly, structural_bias
from lateen.workflows.grammar.text import CLASSES, Text
from lateen.workflows.stages import Stage, scope

MEDIUM = 20
INVENTORIES = (28, 32, 36, 40, 44, 48, 52, 56)


def induce(text: Text, model: AnyModel = RICH, classes: int = CLASSES) -> list[Stage]:
    """The members of a grammar that parses by consensus. Inventories of induced classes lie around `classes`."""
    if text.words is None:
        return _under_prior(text, model) if text.prior else _agreed([text], _under_bias(text, model, DMV, DBM3), model)
    inventories, members = [], []
    for number, usual in enumerate(INVENTORIES):
        size = min(max(2, usual * classes // CLASSES), MAX_CATEGORIES)
        with scope(f"{size} classes"):
            inventories.append(classed := text.variant(number).in_classes(size))
            members += _under_prior(classed, model)[:1] if text.prior else _under_bias(classed, model)
    return _agreed(inventories[1::3], members, model)  # Fewer members parse sooner.


def _under_prior(text: Text, model: AnyModel = RICH) -> list[Stage]:
    """EM stops early, since it drifts from the prior towards what is merely likely."""
    fragments = soft_em(text.nothing, text.split(SHORT), model, steps=5).named("fragments")
    sentences = soft_em(text.nothing, text.short(LONG), model, steps=8).named("sentences")
    return [sentences] if text.corpora and _lacks_fragments(text.corpora.training) else [fragments, sentences]


def _lacks_fragments(corpus: Corpus) -> bool:
    """The first test spares most texts the second."""
    return not corpus.is_within(SHORT).any() and not len(corpus.split(SHORT))


def _under_bias(text: Text, *models: AnyModel) -> list[Stage]:
    """With no prior, learn under a bias that is read off the text. The grammar then parses without it."""
    view = strictly(replace(text, prior=structural_bias(text.corpus)).short(MEDIUM))
    return [soft_em(text.nothing, view, model, steps=25).named(f"{model.name} EM") for model in models]


def _agreed(texts: list[Text], members: list[Stage], model: AnyModel = RICH) -> list[Stage]:
    """For each text, the counts of the trees that the members agree on."""
    return [agreed_trees(members, text.raw(MAX_WORDS), model) for text in texts]
