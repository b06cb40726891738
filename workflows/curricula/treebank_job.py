"""The base of the experiments that read a grammar off gold trees."""

from lateen.data.curricula import Trees
from lateen.workflows.curricula import options
from lateen.workflows.reading_job import ReadingJob, corpus_option


class TreebankJob(ReadingJob):
    corpus = corpus_option()
    max_length = options.max_length(30)

    writes = ("results.csv",)

    def read_trees(self) -> Trees:
        text = self.reader.read(self.corpus)
        return Trees.of(text, self.reader.reading_of(text), self.max_length)
