"""ForsetiML: a fairness workbench for decisions made about people from tables.

The calls store nothing, and give the same numbers as the dashboard and the commands.

>>> import forsetiml
>>> loans = forsetiml.fetch("lending").frame
>>> result = forsetiml.audit(loans, target="loan_status", favorable="approved", sensitive="gender")
>>> len(result.table("groups"))
2

Rows
----
The calls take a pandas, Polars or Arrow frame, any other frame with Arrow's stream interface, or
the path of a table's file. Anything else raises `InputError`, so collect a lazy frame first.
`recourse` and a model's `predict` also take a dict as one row.

A file is read as the commands read it, with a warning for whatever was skipped or renamed.
`reading` corrects that, as in `reading={"sheet": "2026", "header_row": 3}`.

Keywords
--------
Keywords are named like the commands' options. One value may stand for a list, and a number for its
spelling. An option that pairs a column with values takes a dict:

    --cut age=25,60          cuts={"age": [25, 60]}
    --where job=nurse        where={"job": "nurse"}
    --no-answer age=8888     no_answer={"age": [8888]}
    --reference race=White   reference={"race": "White"}, or reference="White"
    --gap-tolerance 0.02     tolerances={"gap": 0.02}
"""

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
