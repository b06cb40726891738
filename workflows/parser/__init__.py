"""The supervised parser's tasks."""

from lateen.workflows.parser.curve import LearningCurve
from lateen.workflows.parser.training import TrainParser
from lateen.workflows.parser.web import WebParsing

__all__ = ["LearningCurve", "TrainParser", "WebParsing"]
