"""Whether length is a good stand-in for an ideal curriculum on a treebank."""

from functools import partial

import numpy as np

from lateen.data.errors import InputError, excerpt
from lateen.workflows.curricula.operators import rule_histories
from lateen.workflows.curricula.treebank_job import TreebankJob
from lateen.workflows.stages import Plan, Results, Stage, Store
from lateen.workflows.stages.options import text_option


class CurriculumAnalysis(TreebankJob):
    """How the rules of a treebank's gold trees come in with the length of its sentences."""

    head = text_option("", "The tag whose rules are followed over the stages. Default: the commonest root.")

    def plan(self) -> Plan:
        trees = self.read_trees()
        tags = [trees.names[tag] for tag in np.unique(trees.tags)]
        if self.head and self.head not in tags:
            raise InputError(f"--head {excerpt(self.head)} is not among the trees' tags: {' '.join(tags)[:300]}")
        head = self.head or trees.names[np.bincount(trees.tags[trees.heads == 0]).argmax()]
        histories = rule_histories(trees)
        return Plan([histories], partial(_results, head, histories))


def _results(head: str, histories: Stage, store: Store) -> Results:
    from lateen.workflows.curricula.analysis_report import analysis_results

    return analysis_results("CurriculumAnalysis", head, **store.value(histories))
