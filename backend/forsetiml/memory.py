"""How our long-lived processes collect garbage and give memory back."""

import atexit
import ctypes
import gc
import sys

_ALLOCATIONS_BETWEEN_RUNS = 50_000


def collect_less_often() -> None:
    """By default, scanning the imported libraries is a large part of each start and exit.

    Only for a process that is ours alone: a command, the server or a worker.
    """
    gc.set_threshold(_ALLOCATIONS_BETWEEN_RUNS)
    atexit.register(gc.freeze)


def release_freed_memory() -> None:
    """glibc keeps the space of freed columns, which after a large fit is more than the table."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
