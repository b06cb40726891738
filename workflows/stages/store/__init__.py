"""What is on disk: the cache of stages, the record of each run, and its `--out`. Nothing here knows Luigi."""
