"""The second-order chart, for models in which a child or a decision depends on the head's previous child."""

from lateen.kernels.chart.siblings.chart import SiblingChart, SiblingFactor

__all__ = ["SiblingChart", "SiblingFactor"]
