"""The garbage collector in processes that are ours alone: a command, the server and its workers."""

import atexit
import gc

_ALLOCATIONS_BETWEEN_RUNS = 50_000


def collect_less_often() -> None:
    """By default, scanning the imported libraries is a large part of each start and exit."""
    gc.set_threshold(_ALLOCATIONS_BETWEEN_RUNS)
    atexit.register(gc.freeze)
