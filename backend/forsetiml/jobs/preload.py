"""Importing this loads all that tasks need. It is for workers and the process that they copy."""

import gc
import os
import signal
from importlib import import_module

from forsetiml.analyses.registry import KINDS, workflow_of
from forsetiml.schema import build_models, skip_field_docstrings

_LOADED_BY_TASKS = ("forsetiml.jobs.processes", "forsetiml.tables.reading.parquet", "xgboost")

os.environ["OMP_NUM_THREADS"] = "1"  # so no library starts threads, which a copy would lack
signal.signal(signal.SIGINT, signal.SIG_IGN)
skip_field_docstrings()
gc.disable()
for kind in KINDS:
    workflow_of(kind)
for module in _LOADED_BY_TASKS:
    import_module(module)
build_models()
gc.freeze()  # the collector then writes to none of the pages that the copies share
gc.enable()
