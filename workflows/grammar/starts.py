"""The counts that a single run of EM can start from."""

from lateen.workflows.grammar.operators import decode, harmonic
from lateen.workflows.grammar.text import Text
from lateen.workflows.stages import Stage

STARTS = ("uniform", "harmonic", "random")


def start_on(view: Stage, text: Text, kind: str) -> Stage:
    """One of STARTS."""
    if kind == "uniform":
        return text.nothing
    return harmonic(view) if kind == "harmonic" else decode(text.nothing, view).named("random trees")
