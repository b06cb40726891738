"""The supervised parser's tasks."""
