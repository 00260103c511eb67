"""ForsetiML: a fairness workbench for decisions made about people from tables."""

import os
import sys
from importlib.util import find_spec

import lazy_loader

# On macOS, XGBoost and torch each load an OpenMP of their own, and the two crash one process
# unless they keep to one thread. OpenMP reads this once, so it must come before either is used.
if sys.platform == "darwin" and find_spec("torch"):
    os.environ.setdefault("OMP_NUM_THREADS", "1")

# These load on first use, so the command line starts without numerical code. For editors and
# static checkers, `python -m tools.stubs` writes __init__.pyi from them.
__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submodules=["mitigation", "models"],
    submod_attrs={
        "analyses.experiment.pipeline": ["FittedPipeline"],
        "errors": ["InputError", "UnavailableError"],
        "library.advice": ["Advice", "recommend"],
        "library.audit": ["Audit", "audit"],
        "library.causal": ["CausalAnalysis", "causal_analysis"],
        "library.experiment": ["Experiment", "experiment"],
        "library.pay": ["Pay", "pay"],
        "library.runs": ["Comparison", "Recourse", "Run", "compare", "export", "recourse"],
        "library.review": ["Review", "review"],
        "library.search": ["Search", "search"],
        "library.study": ["Study", "rerun_study", "study", "study_steps"],
        "mitigation.scoring": ["scorer"],
        "provenance": ["__version__"],
        "workbench.public_data": ["FetchedData", "fetch"],
    },
)
