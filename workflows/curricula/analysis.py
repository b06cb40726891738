"""Whether length is a good stand-in for an ideal curriculum on a treebank."""

from collections.abc import Sequence

import numpy as np

from lateen.data.errors import InputError, excerpt
from lateen.workflows.curricula.operators import rule_histories
from lateen.workflows.curricula.treebank_job import TreebankJob
from lateen.workflows.stages import Results, Stage, Store
from lateen.workflows.stages.options import text_option


class CurriculumAnalysis(TreebankJob):
    """How the rules of a treebank's gold trees come in with the length of its sentences."""

    head = text_option("", "The tag whose rules are followed over the stages. Default: the commonest root.")

    def goals(self) -> Sequence[Stage]:
        tags = [self.trees.names[tag] for tag in np.unique(self.trees.tags)]
        if self.head and self.head not in tags:
            raise InputError(f"--head {excerpt(self.head)} is not among the trees' tags: {' '.join(tags)[:300]}")
        return [rule_histories(self.trees)]

    def results(self, store: Store) -> Results:
        from lateen.workflows.curricula.analysis_report import analysis_results

        head = self.head or self.trees.names[np.bincount(self.trees.tags[self.trees.heads == 0]).argmax()]
        return analysis_results(self.task_family, head, **store.value(self.planned[0]))
