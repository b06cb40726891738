"""The options that jobs on a text share."""

from pathlib import Path
from typing import Any

from lateen.data.formats import FORMATS
from lateen.data.languages import language_code
from lateen.data.reading import TAG_CHOICES
from lateen.workflows.reader import Reader
from lateen.workflows.stages import Job
from lateen.workflows.stages.options import choice_option, text_option

ENCODING_HELP = (
    "The encoding of the texts, and FILE=ENCODING for any that differs, with commas between. Default: utf-8."
)
DEV_HELP = "Held-out text, named as --corpus is. Default: a seeded tenth of the corpus."
TEST_HELP = "What to parse, and to score if it has gold trees. Default: the corpus."


class ReadingJob(Job):
    """A job that reads text or treebanks."""

    format = choice_option("auto", FORMATS, "The format of the corpus files.")
    encoding = text_option("utf-8", ENCODING_HELP)
    language = text_option("", "A code such as de, for splitting running text. Default: learn from the text.")
    tags = choice_option("auto", TAG_CHOICES, "The tags to learn from; auto is UPOS, else XPOS, else induced.")
    punctuation = text_option("auto", "The only marks that are punctuation, such as '.,!', or none. Default: auto.")

    @property
    def reader(self) -> Reader:
        marks = {"auto": None, "none": ""}.get(self.punctuation, self.punctuation)
        language = language_code(self.language) if self._declares("language") and self.language else None
        return Reader(Path(self.store, "downloads"), self.format, self.encoding, self.tags, marks, language)

    def _declares(self, option: str) -> bool:
        """Whether the option of this name is Lateen's. One that a user's task declares means what they like."""
        return next(cls for cls in type(self).__mro__ if option in vars(cls)).__module__.startswith("lateen.")


def corpus_option() -> Any:
    description = "Files (also gzipped; a comma list or glob), a folder, or ud:English-EWT."
    return text_option("", f"{description} Default: the bundled sample.")
