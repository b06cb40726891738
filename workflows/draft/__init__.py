"""From bare text to a draft treebank, with weights that were learned from other languages' treebanks."""
