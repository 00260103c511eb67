"""ForsetiML: a fairness workbench for decisions made about people from tables."""

import lazy_loader

# The names of __init__.pyi load on first use, so the command line starts without numerical code.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
