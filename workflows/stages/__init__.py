"""What every workflow is made of: operators that build stages, the store that caches them, and jobs that run them."""

from lateen.workflows.settings import apply_defaults
from lateen.workflows.stages import worker
from lateen.workflows.stages.job import Job
from lateen.workflows.stages.joins import best, combine, optimize, optimize_sum, recombine
from lateen.workflows.stages.operator import inline, join, optimizer, seeded, transform
from lateen.workflows.stages.results import Results
from lateen.workflows.stages.stage import Stage, scope, source, walk
from lateen.workflows.stages.store import Store

__all__ = [
    "Job",
    "Results",
    "Stage",
    "Store",
    "best",
    "combine",
    "inline",
    "join",
    "optimize",
    "optimize_sum",
    "optimizer",
    "recombine",
    "scope",
    "seeded",
    "source",
    "transform",
    "walk",
]

apply_defaults()
worker.install()
