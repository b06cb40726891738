"""`Committee`: a network that forks into different models, and joins them by the trees that they agree on."""

from lateen.data.grammar import RICH
from lateen.workflows.grammar.models import DISTANCE, LEXICAL, SIBLING
from lateen.workflows.grammar.networks import LONG
from lateen.workflows.grammar.operators import agreed_trees, soft_em, strictly
from lateen.workflows.grammar.text import Text
from lateen.workflows.stages import Stage, scope

MEMBERS = (RICH, LEXICAL, SIBLING, DISTANCE)
ROUNDS, STEPS = 2, 15


def committee(counts: Stage, text: Text) -> list[Stage]:
    """The members of a grammar that parses by consensus. EM stops early, before each model drifts its own way."""
    view, members = strictly(text.raw(LONG)), list[Stage]()
    for number in range(1, ROUNDS + 1):
        with scope(f"round {number}"):
            start = agreed_trees(members, view, RICH) if members else counts
            members = [soft_em(start, view, model, STEPS).named(f"{model.name} EM") for model in MEMBERS]
    return members
