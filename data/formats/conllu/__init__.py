"""CoNLL-U and CoNLL-X: ten columns a token, and a blank line after each sentence."""

from lateen.data.formats.conllu.completion import completed, with_distinct_ids, with_upos, with_valid_features
from lateen.data.formats.conllu.reader import read
from lateen.data.formats.conllu.writer import with_trees, write

__all__ = ["completed", "read", "with_distinct_ids", "with_trees", "with_upos", "with_valid_features", "write"]
