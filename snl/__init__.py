"""Snakes and Ladders as a probability laboratory.

>>> import snl
>>> round(snl.solve("classic", snl.Rules(finish="exact")).turns.mean(), 6)
39.225122
"""

import lazy_loader

__version__ = "2.0.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)  # See __init__.pyi.
