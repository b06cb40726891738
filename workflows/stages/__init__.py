"""What every workflow is made of: operators that build stages, the store that caches them, and jobs that run them."""

from lateen.workflows.stages.command.settings import set_exit_codes
from lateen.workflows.stages.jobs.inputs import input_file, input_files
from lateen.workflows.stages.jobs.job import Job
from lateen.workflows.stages.jobs.plan import Plan, Results
from lateen.workflows.stages.network.joins import best, combine, optimize, optimize_sum, recombine
from lateen.workflows.stages.network.operator import inline, join, optimizer, seeded, transform
from lateen.workflows.stages.network.stage import Stage, scope, seeding, source, walk
from lateen.workflows.stages.store.store import Store

__all__ = [
    "Job", "Plan", "Results", "Stage", "Store", "best", "combine", "inline", "input_file", "input_files", "join",
    "optimize", "optimize_sum", "optimizer", "recombine", "scope", "seeded", "seeding", "source", "transform", "walk",
]  # fmt: skip

set_exit_codes()
