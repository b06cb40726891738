"""The options that the parser's tasks share."""

from lateen.data.parser import DECODERS, LEARNERS, Settings
from lateen.data.treebank import Treebank
from lateen.workflows.parser.treebanks import Treebanks
from lateen.workflows.reading_job import ReadingJob, corpus_option
from lateen.workflows.stages.options import choice_option, number_option, text_option

EXPERIMENT_TEST_HELP = "The trees to score. Default: a seeded tenth of the corpus."
VECTORS_HELP = "Word embeddings, as a word2vec or GloVe text file. Default: learned from the corpus and --unlabelled."


class ParserJob(ReadingJob):
    """A job that trains parsers on the trees of a corpus."""

    corpus = corpus_option()
    unlabelled = text_option("", "More text, named as --corpus is, for word classes and embeddings.")
    learner = choice_option("mira", LEARNERS, "How arc weights are learned; both are averaged.")
    decoder = choice_option("auto", ("auto", *DECODERS), "Spanning trees may cross; auto asks the treebank.")
    epochs = number_option(6, "How many times each parser goes through the trees.", 1)

    def treebanks(self, training: Treebank, test: Treebank) -> Treebanks:
        settings = Settings(self.learner, self.decoder, self.epochs)
        return Treebanks.of(self.reader, training, test, self.unlabelled, settings)
