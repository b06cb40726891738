from .induction import induce_classes as induce_classes
from .refinement import split_by_word as split_by_word
