from .induction import induce_classes as induce_classes
