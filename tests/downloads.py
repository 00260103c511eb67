"""A local server that stands in for openml.org."""

import gzip
import hashlib
import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pandas as pd

ADULT, ACS_INCOME = 1590, 43141
CALIFORNIA, TEXAS = 6, 48
API_PATH = "/api/v1/json/data"


class OpenML(ThreadingHTTPServer):
    """`answers` holds, by path, the bytes to send or a function that answers in its own way."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Request)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.answers, self.asked = {}, []
        self.closing = threading.Event()

    def publish(self, data_id, frame, target):
        kinds = {
            name: "numeric" if column.dtype.kind in "if" else sorted(column.dropna().unique())
            for name, column in frame.items()
        }
        header = "".join(
            f"@attribute {name} {kind if kind == 'numeric' else '{' + ','.join(kind) + '}'}\n"
            for name, kind in kinds.items()
        )
        rows = frame.to_csv(header=False, index=False, na_rep="?")
        arff = f"@relation data\n{header}@data\n{rows}".encode()
        features = [
            {
                "index": str(index),
                "name": name,
                "data_type": "numeric" if kind == "numeric" else "nominal",
                "is_target": str(name == target).lower(),
                "is_ignore": "false",
                "is_row_identifier": "false",
                "number_of_missing_values": str(frame[name].isna().sum()),
            }
            for index, (name, kind) in enumerate(kinds.items())
        ]
        about = {"id": data_id, "status": "active", "format": "ARFF", "description": ""}
        about |= {"url": self.url + file_of(data_id), "md5_checksum": hashlib.md5(arff).hexdigest()}
        documents = {
            f"{API_PATH}/{data_id}": {"data_set_description": about},
            f"{API_PATH}/features/{data_id}": {"data_features": {"feature": features}},
            f"{API_PATH}/qualities/{data_id}": {},
        }
        self.answers |= {path: json.dumps(each).encode() for path, each in documents.items()}
        self.answers[file_of(data_id)] = arff


def file_of(data_id):
    return f"/data/v1/download/{data_id}"


class Request(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        answer = self.server.answers[self.path]
        with suppress(ConnectionError):
            if callable(answer):
                answer(self)
            elif self.path.startswith(API_PATH):
                self.send(answer)
            else:
                self.send(gzip.compress(answer, 1), {"Content-Encoding": "gzip"})

    def send(self, body, headers=()):
        self.send_response(200)
        for name, value in {"Content-Length": len(body), **dict(headers)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def local_openml(monkeypatch):
    def refuse(*_, **__):
        raise AssertionError("scikit-learn did not find the download, and began its own.")

    with OpenML() as server:
        server.publish(ACS_INCOME, census(), "PINCP")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr("forsetiml.tables.openml.API", server.url + API_PATH)
        monkeypatch.setattr("sklearn.datasets._openml.urlopen", refuse)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()


def census(rows=2000):
    """Invented people in the columns of ACS Income, all floats, with the income in dollars."""
    random = np.random.default_rng(0)
    ranges = {
        "AGEP": (17, 90),
        "COW": (1, 9),
        "SCHL": (1, 25),
        "MAR": (1, 6),
        "OCCP": (10, 60),
        "POBP": (1, 57),
        "RELP": (0, 18),
        "WKHP": (1, 99),
        "SEX": (1, 3),
        "RAC1P": (1, 10),
    }
    frame = pd.DataFrame({name: random.integers(*ends, rows) for name, ends in ranges.items()})
    frame["ST"] = random.choice([CALIFORNIA, TEXAS], rows)
    frame["PINCP"] = 10_000 * (random.integers(3, 10, rows) - frame["SEX"])
    return frame.astype(float)
