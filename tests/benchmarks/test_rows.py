"""The benchmark of everything must keep up with the product. Nothing here is timed."""

import re
import runpy

from lateen import workflows
from lateen.workflows import api, cli
from support import CHECKOUT

TABLE = runpy.run_path(str(CHECKOUT / "benchmarks/rows.py"))
ROWS = TABLE["ROWS"]


def test_every_task_has_a_row_with_a_large_input():
    timed = {name for row in ROWS.values() if row.large for name in re.findall(r"lateen.workflows (\w+)", row.command)}
    assert timed == set(workflows.__all__)


def test_every_verb_has_a_row():
    verbs = {row.command.split()[1] for row in ROWS.values() if row.command.startswith("lateen ")}
    assert verbs >= set(cli.main.list_commands(None))


def test_every_python_function_is_called():
    called = set(re.findall(r"lambda: api\.(\w+)\(", (CHECKOUT / "benchmarks/calls.py").read_text()))
    assert called == set(api.__all__) - {"Run"}


def test_rows_name_only_rows_that_exist():
    assert {row.needs for row in ROWS.values() if row.needs} | set(TABLE["FIRST_RUNS"]) <= set(ROWS)
