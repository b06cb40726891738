"""Drafting a treebank, on arrays. Each name loads on first use, so that planning a network never imports numba."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
