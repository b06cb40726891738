"""Learning with a curriculum, and the experiments of Tu and Honavar (2011)."""

from lateen.workflows.curricula.networks import BABY_STEPS, LESS_IS_MORE, Syllabus, curriculum, hold_out, lessons

__all__ = ["BABY_STEPS", "LESS_IS_MORE", "Syllabus", "curriculum", "hold_out", "lessons"]
