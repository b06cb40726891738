"""Text files as people save them: their lines, their encodings, and small tables."""
