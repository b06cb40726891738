"""Permutation search and learned word reordering."""

from lateen.workflows.permutation.networks import permute
from lateen.workflows.permutation.permute_job import Permute
from lateen.workflows.permutation.reordering_job import LearnReordering

__all__ = ["LearnReordering", "Permute", "permute"]
