"""The versions that a result depends on."""

from importlib.metadata import distributions, version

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


def library_versions() -> dict[str, str]:
    installed = {name: found.version for name in _LIBRARIES for found in distributions(name=name)}
    return {"forsetiml": version("forsetiml"), **installed}
