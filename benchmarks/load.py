"""How quickly History answers with 5,000 runs, and to 20 clients while two workers train.

    python -m benchmarks.load [--trial]

The times are by the clock, so the machine must be quiet. A trial is shorter, and leaves the docs
alone.
"""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import numpy as np
import psutil

from benchmarks.harness import print_table, publish
from benchmarks.load_home import copy_experiment
from benchmarks.processes import environment, family
from benchmarks.scaling_data import ROLES, write_adult_like
from benchmarks.server import Request, Server, serving

METHODS = ("group_thresholds", "threshold_optimizer", "reject_option", "equalized_odds")
RUNS_EACH = 1 + len(METHODS)
FEW_RUNS, MANY_RUNS = 100, 5_000
"""The few fill one page, so both homes give answers of one size."""
CLIENTS = 20
MOST_SLOWDOWN_UNDER_LOAD = 5
MOST_SLOWDOWN_WITH_MANY_RUNS = 3
MOST_CANCEL_SECONDS = 2
TRAINING_ROWS = 200_000
COMMANDS = (("history",), ("history", "--json"))


@dataclass(frozen=True)
class Crowd:
    seconds: list[float]
    errors: int

    @property
    def slow(self) -> float:
        return float(np.percentile(self.seconds, 95))

    def cells(self) -> list[str]:
        times = (_milliseconds(float(np.median(self.seconds))), _milliseconds(self.slow))
        return [str(len(self.seconds)), str(self.errors), *times]


def first_experiment(server: Server, file: Path) -> tuple[str, str]:
    """The ids of the data set and of the experiment."""
    write_adult_like(file, 2_000)
    dataset = server.upload(file)
    mitigations = [{"steps": [{"method": method}]} for method in METHODS]
    request = {"dataset_id": dataset, "spec": {"roles": ROLES}, "mitigations": mitigations}
    started = server.call("POST", "/experiments", request | {"name": "Review 0"}).json()
    server.wait(started["job"])
    return dataset, started["id"]


def history_requests(server: Server, dataset: str) -> dict[str, Request]:
    entries = server.call("GET", "/history").json()["entries"]
    runs = [run["id"] for entry in entries for run in entry["runs"]]
    weights = {"accuracy": 1, "statistical_parity": 1}
    return {
        "List": ("GET", "/history", None),
        "Search by name": ("GET", "/history?search=review", None),
        "Search that finds nothing": ("GET", "/history?search=absent", None),
        "Filter by kind and data set": (
            "GET",
            f"/history?kind=experiment&dataset_id={dataset}",
            None,
        ),
        f"Ranking of {len(runs)} runs": ("POST", "/ranking", {"run_ids": runs, "weights": weights}),
    }


def time_history(
    server: Server, home: Path, requests: dict[str, Request], repeats: int
) -> dict[str, float]:
    times = {
        title: _median_seconds(partial(server.call, *request), repeats)
        for title, request in requests.items()
    }
    for arguments in COMMANDS:
        command = [sys.executable, "-m", "forsetiml", *arguments]
        run = partial(
            subprocess.run, command, env=environment(home), check=True, capture_output=True
        )
        times[f"`forsetiml {' '.join(arguments)}`"] = _median_seconds(run, max(repeats // 5, 1))
    return times


def _median_seconds(work: Callable[[], object], repeats: int) -> float:
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return float(np.median(seconds))


def crowd(server: Server, requests: list[Request], repeats: int) -> Crowd:
    """Each client asks again as soon as it has its answer."""

    def read(client: int) -> list[tuple[float, bool]]:
        answers = []
        with httpx.Client(base_url=server.http.base_url, timeout=30, trust_env=False) as http:
            for turn in range(repeats):
                method, path, body = requests[(client + turn) % len(requests)]
                start = time.perf_counter()
                try:
                    failed = not http.request(method, path, json=body).is_success
                except httpx.TransportError:
                    failed = True
                answers.append((time.perf_counter() - start, failed))
        return answers

    with ThreadPoolExecutor(CLIENTS) as pool:
        answers = [answer for own in pool.map(read, range(CLIENTS)) for answer in own]
    return Crowd([seconds for seconds, _ in answers], sum(failed for _, failed in answers))


@contextmanager
def training(server: Server, file: Path) -> Iterator[list[str]]:
    """Both workers fit a long model from start to end. Gives their jobs."""
    write_adult_like(file, TRAINING_ROWS)
    spec = {"roles": ROLES, "parameters": {"n_estimators": 2000, "max_depth": 12}}
    request = {"dataset_id": server.upload(file), "spec": spec}
    jobs = [server.call("POST", "/experiments", request).json()["job"]["id"] for _ in range(2)]

    def both_train() -> bool:
        tasks = [server.call("GET", f"/jobs/{job}").json()["tasks"][0] for job in jobs]
        return all((task["state"], task["step"]) == ("running", "Training") for task in tasks)

    for _ in range(240):
        if both_train():
            break
        time.sleep(0.25)
    else:
        raise TimeoutError("The training did not start.")
    yield jobs
    if not both_train():
        raise RuntimeError("The training ended before the clients did.")


def seconds_to_cancel(server: Server, jobs: list[str]) -> float:
    """From the first request until the processes that were training have ended."""
    members = family(server.process)
    forked = [each for each in members if "multiprocessing.forkserver" in "".join(each.cmdline())]
    workers = [each for each in forked if each.parent() in forked]
    assert len(workers) == len(jobs)
    start = time.perf_counter()
    for job in jobs:
        server.call("POST", f"/jobs/{job}/cancel")
    psutil.wait_procs(workers, timeout=30)
    return time.perf_counter() - start


def _milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.0f} ms"


def main(trial: bool) -> list[str]:
    """Publishes the tables, and gives what falls short."""
    repeats, show = (3, print_table) if trial else (15, publish)
    with TemporaryDirectory() as folder, serving(home := Path(folder) / "home") as server:
        dataset, experiment = first_experiment(server, Path(folder) / "small.csv")
        copy_experiment(home, experiment, range(1, FEW_RUNS // RUNS_EACH))
        requests = history_requests(server, dataset)
        few = time_history(server, home, requests, repeats)
        copy_experiment(home, experiment, range(FEW_RUNS // RUNS_EACH, MANY_RUNS // RUNS_EACH))
        many = time_history(server, home, requests, repeats)
        # The idle turn comes second, so that History lists the same entries in both.
        with training(server, Path(folder) / "large.csv") as jobs:
            busy = crowd(server, list(requests.values()), repeats)
        cancel = seconds_to_cancel(server, jobs)
        time.sleep(10)  # new workers replace the cancelled ones
        idle = crowd(server, list(requests.values()), repeats)

    growth = {title: many[title] / few[title] for title in few}
    show(
        "history-speed",
        ["Request", f"{FEW_RUNS} runs", f"{MANY_RUNS:,} runs", "Ratio"],
        [
            [title, _milliseconds(few[title]), _milliseconds(many[title]), f"{ratio:.1f}"]
            for title, ratio in growth.items()
        ],
    )
    show(
        "history-under-load",
        ["Workers", "Requests", "Errors", "Median", "95th percentile", "Ratio"],
        [
            ["Idle", *idle.cells(), ""],
            ["Both training", *busy.cells(), f"{busy.slow / idle.slow:.1f}"],
        ],
    )
    show("cancel-speed", ["Cancelling both jobs frees the cores after"], [[_milliseconds(cancel)]])
    checks = {
        "Cancelling is slow.": cancel > MOST_CANCEL_SECONDS,
        **{
            f"{title} slows down.": ratio > MOST_SLOWDOWN_WITH_MANY_RUNS
            for title, ratio in growth.items()
        },
        "Some requests failed.": bool(idle.errors or busy.errors),
        "Training slows History down.": busy.slow > MOST_SLOWDOWN_UNDER_LOAD * idle.slow,
    }
    return [message for message, failed in checks.items() if failed]


if __name__ == "__main__":
    sys.exit("\n".join(main(trial="--trial" in sys.argv)) or None)
