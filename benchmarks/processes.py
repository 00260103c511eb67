"""What a process and its children consume."""

import os
import resource
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

_MEMORY_POLL_SECONDS = 0.05
_MEMORY_POLLS_PER_LISTING = 10


@dataclass
class Usage:
    seconds: float = 0.0
    """Processor time of a process and its children."""
    peak_bytes: int = 0
    """Their resident memory, added up."""


def environment(home: Path, code: Path | None = None) -> dict[str, str]:
    """Two workers on a home of their own, whatever the caller's settings.

    `code` is the folder of another version of the package, to be used in place of this one.
    """
    plain = {name: value for name, value in os.environ.items() if not name.startswith("FORSETIML_")}
    own = {"FORSETIML_HOME": str(home), "FORSETIML_WORKERS": "2", "PYTHONDONTWRITEBYTECODE": ""}
    return plain | own | ({"PYTHONPATH": str(code)} if code else {})


def family(process: psutil.Process) -> list[psutil.Process]:
    return [process, *process.children(recursive=True)]


@contextmanager
def metered(process: psutil.Process, clock: Callable[[], float]) -> Iterator[Usage]:
    usage, stop = Usage(), threading.Event()

    def watch_memory() -> None:
        while not stop.is_set():
            with suppress(psutil.NoSuchProcess):
                members = family(process)
                for _ in range(_MEMORY_POLLS_PER_LISTING):
                    resident = sum(member.memory_info().rss for member in members)
                    usage.peak_bytes = max(usage.peak_bytes, resident)
                    if stop.wait(_MEMORY_POLL_SECONDS):
                        return

    watcher = threading.Thread(target=watch_memory)
    start = clock()
    watcher.start()
    try:
        yield usage
    finally:
        stop.set()
        watcher.join()
    usage.seconds = clock() - start


def run_python(
    arguments: Sequence[str], variables: dict[str, str]
) -> tuple[subprocess.CompletedProcess[str], Usage]:
    words, piped = [sys.executable, *arguments], subprocess.PIPE
    with (
        subprocess.Popen(words, env=variables, stdout=piped, stderr=piped, text=True) as process,
        metered(psutil.Process(process.pid), _seconds_of_ended_children) as usage,
    ):
        printed, errors = process.communicate()
    if process.returncode:
        raise RuntimeError(f"{' '.join(arguments)} exited with {process.returncode}: {errors}")
    return subprocess.CompletedProcess(words, 0, printed, errors), usage


def _seconds_of_ended_children() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime
