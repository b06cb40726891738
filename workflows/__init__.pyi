from .alignment.align import Align
from .alignment.project import Project
from .alignment.rank import RankAnswers
from .curricula.analysis import CurriculumAnalysis
from .curricula.comparison import Curricula
from .curricula.synthetic import SyntheticCurricula
from .curricula.tasks import BabySteps, Curriculum, LessIsMore
from .draft.job import Draft
from .draft.weights_job import LearnWeights
from .grammar.compare import Compare
from .grammar.tasks import EM, FJ, GIFJ, GT, IFJ, CombinedSystem, Committee, Induce
from .parser.curve import LearningCurve
from .parser.training import TrainParser
from .parser.web import WebParsing
from .permutation.permute_job import Permute
from .permutation.reordering_job import LearnReordering

__all__ = [
    "EM", "FJ", "GIFJ", "GT", "IFJ", "Align", "BabySteps", "CombinedSystem", "Committee", "Compare", "Curricula",
    "Curriculum", "CurriculumAnalysis", "Draft", "Induce", "LearnReordering", "LearnWeights", "LearningCurve",
    "LessIsMore", "Permute", "Project", "RankAnswers", "SyntheticCurricula", "TrainParser", "WebParsing",
]  # fmt: skip
