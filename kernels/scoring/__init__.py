"""Scoring a parse against gold trees, for every subject. Nothing here loads numba."""

from lateen.kernels.scoring.gold import LENGTHS, Gold, percent
from lateen.kernels.scoring.labelled import accuracies, annotation_accuracies, has_labels

__all__ = ["LENGTHS", "Gold", "accuracies", "annotation_accuracies", "has_labels", "percent"]
