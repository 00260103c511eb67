"""How long work tells whoever waits for it how far it is."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[float, str], None]

_listener: ContextVar[Listener | None] = ContextVar("progress_listener", default=None)


def report_progress(fraction: float, step: str) -> None:
    """Say which share of the current task is done. `step` must hold no cell values."""
    if listener := _listener.get():
        listener(fraction, step)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
