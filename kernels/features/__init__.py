"""Hashed features of words and of pairs of words, for the parser and the reorderer."""
