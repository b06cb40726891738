"""A text with the tags and trees that a trained parser gave it."""

from lateen.data.formats import conllu
from lateen.data.parser import Pipeline, Sentences
from lateen.data.treebank import Treebank
from lateen.kernels import parser as kernels


def parse_text(pipeline: Pipeline, treebank: Treebank, retag: bool = False) -> str:
    """Parse a text, and give it as CoNLL-U. With `retag`, its own tags are replaced by predicted ones."""
    if retag and pipeline.tagger:
        treebank = pipeline.columns.erased(treebank)
    if pipeline.tagger:
        pipeline.columns.check_tags(pipeline.tagger.names, treebank, "replace them with --retag")
    parsed = kernels.annotate(pipeline, pipeline.columns.read(treebank), pipeline.columns.given(treebank))
    return as_conllu(pipeline, treebank, parsed)


def as_conllu(pipeline: Pipeline, treebank: Treebank, parsed: Sentences) -> str:
    """The treebank with new trees, and with predicted tags where it had none."""
    tagged = pipeline.columns.filled_in(treebank, parsed.tags)
    return conllu.write(conllu.with_trees(tagged, parsed.drafted.heads, parsed.drafted.labels)).decode()
