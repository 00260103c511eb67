"""ForsetiML: a fairness workbench for decisions made about people from tables."""

import os
import sys
from importlib.util import find_spec

import lazy_loader

# On macOS, XGBoost and torch each load an OpenMP of their own, and the two crash one process
# unless they keep to one thread. OpenMP reads this once, so it must come before either is used.
if sys.platform == "darwin" and find_spec("torch"):
    os.environ.setdefault("OMP_NUM_THREADS", "1")

# The names of __init__.pyi load on first use, so the command line starts without numerical code.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
