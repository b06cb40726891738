"""Learning with a curriculum, and the experiments of Tu and Honavar (2011)."""

from lateen.workflows.curricula.analysis import CurriculumAnalysis
from lateen.workflows.curricula.comparison import Curricula
from lateen.workflows.curricula.networks import BABY_STEPS, LESS_IS_MORE, Syllabus, curriculum, hold_out, lessons
from lateen.workflows.curricula.synthetic import SyntheticCurricula
from lateen.workflows.curricula.tasks import BabySteps, Curriculum, LessIsMore

__all__ = [
    "BABY_STEPS",
    "LESS_IS_MORE",
    "BabySteps",
    "Curricula",
    "Curriculum",
    "CurriculumAnalysis",
    "LessIsMore",
    "Syllabus",
    "SyntheticCurricula",
    "curriculum",
    "hold_out",
    "lessons",
]
