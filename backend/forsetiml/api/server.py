"""Serving the application with gunicorn."""

import errno
import select
import socket
from collections.abc import Callable
from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication
from gunicorn.workers.gthread import ThreadWorker

from forsetiml.api.access import LOOPBACK_HOSTS
from forsetiml.errors import InputError
from forsetiml.extras import require_extra
from forsetiml.jobs.processes import start_warming
from forsetiml.schema import build_models
from forsetiml.settings import Settings
from forsetiml.storage.store import Store
from forsetiml.workbench.bench import Workbench

_THREADS = 16
STALL_SECONDS = 20


class _ImpatientSocket(socket.socket):
    """Hangs up on a client that stops sending. A socket's own timeout would cut long downloads."""

    def recv(self, size: int, flags: int = 0, /) -> bytes:
        if self.gettimeout() is None:
            waiting = select.poll()
            waiting.register(self, select.POLLIN)
            if not waiting.poll(STALL_SECONDS * 1000):
                self.shutdown(socket.SHUT_RDWR)
                return b""
        return super().recv(size, flags)


class _Worker(ThreadWorker):  # type: ignore[misc]
    """gunicorn's own lets half a request hold a thread for ever."""

    def enqueue_req(self, conn: Any) -> None:
        if not isinstance(conn.sock, _ImpatientSocket):
            conn.sock = _ImpatientSocket(fileno=conn.sock.detach())
        super().enqueue_req(conn)


class _Server(BaseApplication):  # type: ignore[misc]
    """One threaded worker, which owns the pool of task processes."""

    def __init__(self, settings: Settings, address: str, on_ready: Callable[[], None]) -> None:
        self._settings = settings
        self._bench: Workbench | None = None
        self._options = {
            "bind": address,
            "workers": 1,
            "worker_class": _Worker,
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
        if not self._settings.dask_scheduler:
            start_warming()
        from forsetiml.api.app import create_app  # now, so that it loads beside the workers' code

        build_models()
        self._bench = Workbench(self._settings, serves=True)
        return create_app(self._bench)


def _check_address(host: str, port: int) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(f"Port {port} is in use. Choose another with --port.") from None
        raise InputError(
            f"Port {port} of {host} cannot be opened. Choose another --port or --host."
        ) from None


def serve(settings: Settings, host: str, port: int, on_ready: Callable[[str], None]) -> None:
    if host not in LOOPBACK_HOSTS and not settings.token:
        raise InputError(
            f"Serving on {host} would open personal data to other machines. "
            "Set FORSETIML_TOKEN to a secret of at least 16 characters first."
        )
    # Here, a missing library or a home that cannot be opened is one message and no restart loop.
    if settings.dask_scheduler:
        require_extra("dask", "FORSETIML_DASK_SCHEDULER")
    _check_address(host, port)
    Store(settings).close()
    address = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    _Server(settings, address, lambda: on_ready(f"http://{address}")).run()
