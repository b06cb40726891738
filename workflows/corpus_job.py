"""The options and the reading that all jobs on a corpus share."""

from dataclasses import replace
from functools import cached_property

from lateen.data import releases
from lateen.data.errors import InputError
from lateen.data.files import SAMPLE
from lateen.data.formats import FORMATS, read_treebank
from lateen.data.held_out import hold_out_tenths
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
        """The files that an option names; for `ud:NAME`, that treebank's train and dev files."""
        if spec.startswith(releases.PREFIX):
            return self._read_release(spec, test=False)
        return read_treebank(self.input_files(spec), self.format, self.encoding, self.marks)

    def read_pair(self, corpus: str, test: str) -> tuple[Treebank, Treebank]:
        """What to learn from and what to parse, as `--corpus` and `--test` name them."""
        treebank = self.read(corpus) if corpus else read_treebank(self.input_files(str(SAMPLE)))
        if (test or corpus).startswith(releases.PREFIX):
            return treebank, self._read_release(test or corpus, test=True)
        return treebank, self.read(test) if test else treebank

    def _read_release(self, spec: str, test: bool) -> Treebank:
        """`--format` and `--encoding` are for the user's own files, and do not apply."""
        learned, tested = releases.fetch_treebank(spec, self.cache.folder / "downloads")
        return read_treebank([file for path in ([tested] if test else learned) for file in self.input_files(str(path))])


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
        return replace(
            Reading.suited_to(self.training_text, self.tags, self.marks), tokenized=self.format == "tokenized"
        )

    def training_and_dev(self, dev: str) -> tuple[Treebank, Treebank]:
        """For jobs with a `--dev` option: the text to learn from, and the held-out text."""
        text = self.training_text
        if dev:
            return text, self.read(dev)
        if len(text) < 2:
            raise InputError(f"{text.files[0]}: one sentence leaves none to hold out; give --dev")
        kept, held_out = hold_out_tenths(len(text), self.seed)
        return text.take(kept), text.take(held_out)
