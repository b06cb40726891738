"""Permutation problems and their files, neighbourhoods, and learned reorderers."""

from lateen.data.permutation.automata import Automaton
from lateen.data.permutation.costs import MAX_CITIES, MAX_ITEMS, Costs
from lateen.data.permutation.neighbourhood import BLOCK, INSERT, SWAP, TREES, Neighbourhood
from lateen.data.permutation.problems import read_problem

__all__ = [
    "BLOCK",
    "INSERT",
    "MAX_CITIES",
    "MAX_ITEMS",
    "SWAP",
    "TREES",
    "Automaton",
    "Costs",
    "Neighbourhood",
    "read_problem",
]
