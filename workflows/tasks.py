"""Every task that users name. Importing this loads neither numba nor pandas."""

from lateen.workflows.alignment import Align, Project, RankAnswers
from lateen.workflows.curricula import (
    BabySteps,
    Curricula,
    Curriculum,
    CurriculumAnalysis,
    LessIsMore,
    SyntheticCurricula,
)
from lateen.workflows.draft.job import Draft
from lateen.workflows.draft.weights_job import LearnWeights
from lateen.workflows.grammar.compare import Compare
from lateen.workflows.grammar.tasks import EM, FJ, GIFJ, GT, IFJ, CombinedSystem, Committee, Induce
from lateen.workflows.parser.curve import LearningCurve
from lateen.workflows.parser.training import TrainParser
from lateen.workflows.parser.web import WebParsing
from lateen.workflows.permutation import LearnReordering, Permute

__all__ = [
    "EM", "FJ", "GIFJ", "GT", "IFJ", "Align", "BabySteps", "CombinedSystem", "Committee", "Compare", "Curricula",
    "Curriculum", "CurriculumAnalysis", "Draft", "Induce", "LearnReordering", "LearnWeights", "LearningCurve",
    "LessIsMore", "Permute", "Project", "RankAnswers", "SyntheticCurricula", "TrainParser", "WebParsing",
]  # fmt: skip
