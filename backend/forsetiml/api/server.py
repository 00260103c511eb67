"""Serving the application with gunicorn."""

from collections.abc import Callable

from flask import Flask
from gunicorn.app.base import BaseApplication

from forsetiml.api.access import LOOPBACK_HOSTS
from forsetiml.api.app import create_app
from forsetiml.errors import InputError
from forsetiml.extras import require_extra
from forsetiml.settings import Settings
from forsetiml.storage.store import Store
from forsetiml.workbench.bench import Workbench

_THREADS = 16


class _Server(BaseApplication):  # type: ignore[misc]
    """One threaded worker, which owns the pool of task processes."""

    def __init__(self, settings: Settings, address: str, on_ready: Callable[[], None]) -> None:
        self._settings = settings
        self._bench: Workbench | None = None
        self._options = {
            "bind": address,
            "workers": 1,
            "threads": _THREADS,
            "timeout": 300,
            "graceful_timeout": 5,
            "loglevel": "warning",
            "control_socket_disable": True,
            "limit_request_line": 8190,
            "when_ready": lambda _arbiter: on_ready(),
            "worker_exit": lambda _arbiter, _worker: self._bench and self._bench.close(),
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        self._bench = Workbench(self._settings, serves=True)
        return create_app(self._bench)


def serve(settings: Settings, host: str, port: int, on_ready: Callable[[str], None]) -> None:
    if host not in LOOPBACK_HOSTS and not settings.token:
        raise InputError(
            f"Serving on {host} would open personal data to other machines. "
            "Set FORSETIML_TOKEN to a secret of at least 16 characters first."
        )
    # Here, a missing library or a home that cannot be opened is one message and no restart loop.
    if settings.dask_scheduler:
        require_extra("dask", "FORSETIML_DASK_SCHEDULER")
    Store(settings).close()
    address = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    _Server(settings, address, lambda: on_ready(f"http://{address}")).run()
