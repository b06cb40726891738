"""Permutation search and learned reordering. Each name loads on first use, so that planning never imports numba."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
