"""The tasks that `luigi --module lateen.workflows` runs."""

import sys
from pathlib import Path

# The `lateen` command lives in this package too, and most of its verbs need neither the tasks nor Luigi.
if Path(sys.argv[0]).stem != "lateen":
    from lateen.workflows.tasks import *  # noqa: F403
