"""Parallel text under a quasi-synchronous grammar: aligning it, projecting a grammar, and ranking answers."""

from lateen.workflows.alignment.align import Align
from lateen.workflows.alignment.project import Project
from lateen.workflows.alignment.rank import RankAnswers

__all__ = ["Align", "Project", "RankAnswers"]
