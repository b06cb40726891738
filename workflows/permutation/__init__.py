"""Permutation search and learned word reordering."""

from lateen.workflows.permutation.networks import permute
from lateen.workflows.permutation.permute_job import Permute

__all__ = ["Permute", "permute"]
