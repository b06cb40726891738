"""Sharing work among threads, or over a Dask cluster, with the same results."""
