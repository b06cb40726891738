"""The options and the reading that all jobs on a corpus share."""

from functools import cached_property

import numpy as np

from lateen.data import releases
from lateen.data.errors import InputError
from lateen.data.files import SAMPLE
from lateen.data.formats import FORMATS, read_treebank
from lateen.data.reading import TAG_CHOICES, Reading
from lateen.data.treebank import Treebank
from lateen.workflows.stages import Job
from lateen.workflows.stages.options import choice_option, text_option

DEV_HELP = "Held-out text, named as --corpus is. Default: a seeded tenth of the corpus."


class ReadingJob(Job):
    """A job that reads text or treebanks."""

    format = choice_option("auto", FORMATS, "The format of the corpus files.")
    encoding = text_option("utf-8", "The encoding of the input files. Default: utf-8.")
    tags = choice_option("auto", TAG_CHOICES, "The tags to learn from; auto is UPOS, else XPOS, else induced.")
    punctuation = text_option("auto", "The only marks that are punctuation, such as '.,!', or none. Default: auto.")

    @property
    def marks(self) -> str | None:
        return {"auto": None, "none": ""}.get(self.punctuation, self.punctuation)

    def read(self, spec: str) -> Treebank:
        return read_treebank(self.input_files(spec), self.format, self.encoding, self.marks)

    def read_pair(self, corpus: str, test: str) -> tuple[Treebank, Treebank]:
        """What to learn from and what to parse, as `--corpus` and `--test` name them."""
        if corpus.startswith(releases.PREFIX):
            learned, tested = releases.fetch_treebank(corpus, self.cache.folder / "downloads")
            files = [file for path in learned for file in self.input_files(str(path))]
            return read_treebank(files), self.read(test or str(tested))
        treebank = self.read(corpus or str(SAMPLE))
        return treebank, self.read(test) if test else treebank


class CorpusJob(ReadingJob):
    """A job that learns from one corpus, and parses it or another."""

    corpus = text_option(
        "",
        "Files (also gzipped; a comma list or glob), a folder, or ud:English-EWT. Default: the bundled sample.",
    )
    test = text_option("", "What to parse, and to score if it has gold trees. Default: the corpus.")

    @cached_property
    def _treebanks(self) -> tuple[Treebank, Treebank]:
        return self.read_pair(self.corpus, self.test)

    @property
    def training_text(self) -> Treebank:
        return self._treebanks[0]

    @property
    def test_text(self) -> Treebank:
        return self._treebanks[1]

    @cached_property
    def reading(self) -> Reading:
        return Reading.suited_to(self.training_text, self.tags, self.marks)

    def training_and_dev(self, dev: str) -> tuple[Treebank, Treebank]:
        """For jobs with a `--dev` option: the text to learn from, and the held-out text."""
        text = self.training_text
        if dev:
            return text, self.read(dev)
        if len(text) < 2:
            raise InputError(f"{text.sentences[0].path}: one sentence leaves none to hold out; give --dev")
        order = np.random.default_rng(self.seed).permutation(len(text))
        held_out = max(1, len(text) // 10)
        return text.take(np.sort(order[held_out:])), text.take(np.sort(order[:held_out]))
