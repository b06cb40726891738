"""Head-outward generative models, told apart by what each decision may look at."""

from typing import TypeAlias

from lateen.data.errors import InputError
from lateen.data.grammar.open_model import OpenModel
from lateen.data.records import record


@record
class Model:
    """One of the built-in family, whose counts all have the same tables. For any other, see `OpenModel`."""

    name: str
    stop_by: str = "edge"
    """`head`, `edge` (the outermost word of the half so far), or `both`."""
    complete: bool = False
    """Whether the root and the stops depend on the input being a complete sentence."""
    across: bool = False
    """Whether a child depends on punctuation lying between it and its head."""
    valence: bool = False
    """Whether a head's first child on a side has a distribution of its own."""
    uniform_fragment_root: bool = False
    smoothing: float = 1.0
    """Added to every count."""
    back_off: float = 0.0
    """If positive, each distribution leans on a coarser one over tags, with the weight of this many counts."""

    def __post_init__(self) -> None:
        if self.stop_by not in ("head", "edge", "both"):
            cause = f"stop_by is {self.stop_by!r}, not head, edge or both; for anything else use define_model"
            raise InputError(f"the model {self.name}: {cause}")
        if not (self.smoothing >= 0 and self.back_off >= 0):
            raise InputError(f"the model {self.name}: smoothing and back_off cannot be negative")


AnyModel: TypeAlias = Model | OpenModel


DMV = Model("dmv", stop_by="head")
DBM0 = Model("dbm0", uniform_fragment_root=True)
DBM1 = Model("dbm1")
DBM2 = Model("dbm2", complete=True)
DBM3 = Model("dbm3", complete=True, across=True)
RICH = Model("rich", stop_by="both", complete=True, across=True, valence=True, back_off=10.0)

MODELS = {model.name: model for model in (DMV, DBM0, DBM1, DBM2, DBM3, RICH)}
