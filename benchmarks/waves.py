"""The CPU time that Luigi's local scheduler spends on each stage, in chains that are released as waves.

python benchmarks/waves.py 1000 8000
"""

import sys
import tempfile
import time
from collections.abc import Sequence
from typing import Any

import luigi
from luigi.scheduler import Scheduler

from lateen.workflows.reports.builder import Report
from lateen.workflows.stages import Job, Results, Stage, Store, transform
from lateen.workflows.stages.options import number_option

WAVE = 200


@transform
def successor(number: int) -> int:
    return number + 1


class Chains(Job):
    stages = number_option(WAVE, "How many stages in all.")

    def goals(self) -> Sequence[Stage]:
        ends = list(range(0, self.stages, WAVE))
        for _ in range(WAVE):
            ends = [successor(end) for end in ends]
        return ends

    def waves(self) -> Sequence[Sequence[Stage]]:
        return [[end] for end in self.planned]

    def results(self, store: Store) -> Results:
        return Results("", {}, Report("Chains"))


def main() -> None:
    spent, get_work = [0.0], Scheduler.get_work

    def timed(*args: Any, **kwargs: Any) -> Any:
        started = time.process_time()
        work = get_work(*args, **kwargs)
        spent[0] += time.process_time() - started
        return work

    Scheduler.get_work = timed
    for stages in map(int, sys.argv[1:]):
        with tempfile.TemporaryDirectory() as folder:
            spent[0], started = 0.0, time.process_time()
            luigi.build([Chains(stages=stages, out=f"{folder}/out", store=f"{folder}/store")], local_scheduler=True)
            scheduler, whole = (1000 * seconds / stages for seconds in (spent[0], time.process_time() - started))
            print(f"{stages} stages: {scheduler:.2f} ms each to choose the next task, {whole:.2f} ms in all")


if __name__ == "__main__":
    main()
