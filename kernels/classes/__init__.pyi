from .induction import induce_classes as induce_classes
from .naming import name_classes as name_classes
from .refinement import split_by_word as split_by_word
