from .linking import link_scores as link_scores
from .linking import symmetrised as symmetrised
from .model1 import model_1 as model_1
from .warm_up import load_kernels as load_kernels
from .word_aligner import align_words as align_words
