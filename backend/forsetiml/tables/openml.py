"""Downloading a data set from openml.org, with progress and time limits.

scikit-learn's own download has neither. So the files are put where it keeps its copies, and
Fairlearn's loaders then read them without a connection.
"""

import gzip
import hashlib
import json
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener, getproxies_environment

from forsetiml.errors import UnavailableError
from forsetiml.progress import report_progress

API = "https://www.openml.org/api/v1/json/data"
SILENT_SECONDS = 30.0
TOTAL_SECONDS = 1800.0
_CHUNK_BYTES = 1 << 16
# A wrong checksum, a sign-in page instead of JSON, or a file that was cut off.
_UNREADABLE = (ValueError, KeyError, TypeError, EOFError, gzip.BadGzipFile, zlib.error)


class _ConnectionError(Exception):
    """Tells the network's faults from other kinds of OSError, such as a full disk."""


def download(data_id: int, title: str, folder: Path) -> None:
    """Files that `folder` holds whole are not fetched again."""
    deadline = time.monotonic() + TOTAL_SECONDS

    def get(url: str, read: Callable[[gzip.GzipFile], Any], step: str | None = None) -> Any:
        return _cached(url, folder / "openml" / "openml.org", read, deadline, step)

    try:
        about = get(f"{API}/{data_id}", lambda file: json.load(file)["data_set_description"])
        get(f"{API}/features/{data_id}", lambda file: json.load(file)["data_features"])
        get(f"{API}/qualities/{data_id}", json.load)
        get(about["url"], lambda file: _verify(file, about["md5_checksum"]), f"Downloading {title}")
    except _UNREADABLE as error:
        raise UnavailableError(
            f"What openml.org sent for {title} was incomplete or was not the data set. "
            "Try again later."
        ) from error
    except _ConnectionError as error:
        raise UnavailableError(
            f"{title} could not be downloaded from openml.org ({error}). Check the connection and "
            "the variable https_proxy, and try again. The lending sample needs no connection."
        ) from error


def _verify(file: gzip.GzipFile, checksum: str) -> None:
    if hashlib.file_digest(file, "md5").hexdigest() != checksum:
        raise ValueError("The checksum differs.")


def _cached(
    url: str, cache: Path, read: Callable[[gzip.GzipFile], Any], deadline: float, step: str | None
) -> Any:
    """What `read` makes of the file, which is kept only if `read` accepts it."""
    address = urlsplit(url)
    if address.scheme not in ("http", "https") or ".." in address.path:
        raise ValueError("This is no address of a download.")
    path = cache / f"{address.path.lstrip('/')}.gz"
    with suppress(FileNotFoundError, *_UNREADABLE), gzip.GzipFile(path) as file:
        return read(file)
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch, path.name)
        draft.write_bytes(_receive(url, deadline, step))
        with gzip.GzipFile(draft) as file:
            content = read(file)
        draft.replace(path)
    return content


def _receive(url: str, deadline: float, step: str | None) -> bytes:
    """The answer, compressed with gzip."""
    # By default urllib asks macOS for its proxies, which can crash the server's forked worker.
    opener = build_opener(ProxyHandler(getproxies_environment()))
    request, body = Request(url, headers={"Accept-Encoding": "gzip"}), bytearray()
    try:
        with opener.open(request, timeout=SILENT_SECONDS) as response:
            size = response.length
            while chunk := response.read1(_CHUNK_BYTES):
                body += chunk
                if time.monotonic() > deadline:
                    raise TimeoutError(f"it took over {TOTAL_SECONDS / 60:g} minutes")
                if step:
                    share = len(body) / size if size else 0
                    report_progress(share, f"{step}: {len(body) / 1e6:.1f} MB")
            if response.length:
                raise ConnectionError("the connection broke off")
            compressed = response.headers["Content-Encoding"] == "gzip"
    except (OSError, HTTPException) as error:
        if isinstance(error, HTTPError):
            error.close()
        raise _ConnectionError(error) from error
    return bytes(body) if compressed else gzip.compress(body, compresslevel=1)
