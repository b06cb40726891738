"""The tasks that `luigi --module lateen.workflows` runs. Importing this loads neither numba nor pandas."""

from lateen.workflows import alignment, curricula, parser, permutation  # noqa: F401
from lateen.workflows.grammar.compare import Compare
from lateen.workflows.grammar.tasks import EM, FJ, GIFJ, GT, IFJ, CombinedSystem, Induce
from lateen.workflows.settings import apply_defaults

__all__ = ["EM", "FJ", "GIFJ", "GT", "IFJ", "CombinedSystem", "Compare", "Induce"]

apply_defaults()
