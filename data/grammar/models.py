"""Head-outward generative models, told apart by what each decision may look at."""

from lateen.data.records import record


@record
class Model:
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


DMV = Model("dmv", stop_by="head")
DBM0 = Model("dbm0", uniform_fragment_root=True)
DBM1 = Model("dbm1")
DBM2 = Model("dbm2", complete=True)
DBM3 = Model("dbm3", complete=True, across=True)
RICH = Model("rich", stop_by="both", complete=True, across=True, valence=True, back_off=10.0)

MODELS = {model.name: model for model in (DMV, DBM0, DBM1, DBM2, DBM3, RICH)}
