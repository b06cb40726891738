from .induction import induce_classes as induce_classes
from .naming import name_classes as name_classes
from .warm_up import load_kernels as load_kernels
