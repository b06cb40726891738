"""The maths: numba kernels and the array-level models over them. No Luigi, no files."""
