"""Bias mitigation methods as scikit-learn estimators, each under its class name."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
