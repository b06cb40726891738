from .induction import induce_classes as induce_classes
from .naming import name_classes as name_classes
