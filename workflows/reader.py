"""Reading the texts that a job's options name."""

from dataclasses import dataclass, replace
from pathlib import Path

from lateen.data import releases
from lateen.data.errors import InputError
from lateen.data.files import SAMPLE
from lateen.data.formats import read_treebank
from lateen.data.held_out import hold_out_tenths
from lateen.data.reading import Reading
from lateen.data.treebank import Treebank
from lateen.workflows.stages import input_files


@dataclass(frozen=True)
class Reader:
    downloads: Path
    """Where released treebanks are kept."""
    format: str = "auto"
    encoding: str = "utf-8"
    tags: str = "auto"
    marks: str | None = None
    """The only marks that are punctuation, if the user named them."""
    language: str | None = None

    def read(self, spec: str) -> Treebank:
        """The files that an option names; for `ud:NAME`, that treebank's train and dev files; for none, the sample."""
        if not spec:
            return read_treebank(input_files(str(SAMPLE)))
        if spec.startswith(releases.PREFIX):
            return self._read_release(spec, test=False)
        return read_treebank(input_files(spec), self.format, self.encoding, self.marks, language=self.language)

    def read_pair(self, corpus: str, test: str) -> tuple[Treebank, Treebank]:
        """What to learn from and what to parse, as `--corpus` and `--test` name them."""
        treebank = self.read(corpus)
        if (test or corpus).startswith(releases.PREFIX):
            tested = self._read_release(test or corpus, test=True)
            return treebank, treebank if tested.files.names == treebank.files.names else tested
        return treebank, self.read(test) if test else treebank

    def training_and_dev(self, text: Treebank, dev: str, seed: int) -> tuple[Treebank, Treebank]:
        """The text to learn from, and the held-out text: the one that `--dev` names, or else a tenth."""
        if dev:
            return text, self.read(dev)
        if len(text) < 2:
            raise InputError(f"{text.files[0]}: one sentence leaves none to hold out; give --dev")
        kept, held_out = hold_out_tenths(len(text), seed)
        return text.take(kept), text.take(held_out)

    def reading_of(self, text: Treebank) -> Reading:
        """Which of a text's tags to learn from, and what its punctuation is."""
        tags = "induced" if self.tags == "predicted" else self.tags  # Either way, the file's own are not read.
        reading = Reading.suited_to(text, tags, self.marks)
        return replace(reading, tokenized=self.format == "tokenized", language=self.language)

    def _read_release(self, spec: str, test: bool) -> Treebank:
        """`--format` and `--encoding` are for the user's own files, and do not apply."""
        learned, tested = releases.fetch_treebank(spec, self.downloads)
        return read_treebank([file for path in ([tested] if test else learned) for file in input_files(str(path))])
