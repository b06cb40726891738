"""The base of the experiments that read a grammar off gold trees."""

from functools import cached_property

from lateen.data.curricula import Trees
from lateen.workflows.corpus_job import CorpusJob
from lateen.workflows.curricula import options


class TreebankJob(CorpusJob):
    test = ""
    max_length = options.max_length(30)

    writes = ("results.csv",)

    @cached_property
    def trees(self) -> Trees:
        return Trees.of(self.training_text, self.reading, self.max_length)
