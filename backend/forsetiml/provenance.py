"""What identifies a result: its id, and the versions that it depends on."""

import secrets
from functools import cache
from importlib.metadata import distributions, version

__version__ = version("forsetiml")

_LIBRARIES = (
    "numpy",
    "pandas",
    "scipy",
    "scikit-learn",
    "xgboost",
    "xgboost-cpu",
    "torch",
    "fairlearn",
)


@cache
def library_versions() -> dict[str, str]:
    """Read once, since a process keeps the libraries that it loaded. Do not change it."""
    installed = {name: found.version for name in _LIBRARIES for found in distributions(name=name)}
    return {"forsetiml": __version__, **installed}


def new_id() -> str:
    return secrets.token_hex(6)
