"""Permutation search and learned word reordering."""

from lateen.workflows.permutation.networks import permute

__all__ = ["permute"]
