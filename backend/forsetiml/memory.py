"""How our long-lived processes collect garbage and give memory back."""

import atexit
import ctypes
import gc
import mmap
import sys
from pathlib import Path

_ALLOCATIONS_BETWEEN_RUNS = 50_000
_GROWTH_WORTH_RELEASING = 64 * 1024**2
_resident_at_release = 0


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


def release_after_growth() -> None:
    """For every request and task. Small work would only have to fetch the same pages again."""
    global _resident_at_release
    if sys.platform != "linux":
        return
    if (resident := _resident_bytes()) > _resident_at_release + _GROWTH_WORTH_RELEASING:
        release_freed_memory()
        _resident_at_release = _resident_bytes()
    else:
        _resident_at_release = min(_resident_at_release, resident)


def _resident_bytes() -> int:
    return int(Path("/proc/self/statm").read_bytes().split()[1]) * mmap.PAGESIZE
