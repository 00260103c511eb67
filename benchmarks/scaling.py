"""Processor time, memory and response sizes as a table grows, through a real server.

python -m benchmarks.scaling [ROWS ...]

With its own sizes it prints the tables and leaves the docs alone.
"""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import print_table, publish
from benchmarks.processes import Usage
from benchmarks.scaling_data import ROLES, write_adult_like
from benchmarks.server import Request, Server, serving

SIZES = (50_000, 500_000, 5_000_000)
MOST_GROWTH = 1.2
"""Times the growth in rows."""
MOST_BYTES = 6e9
WARM_UP_ROWS = 2_000
POST_PROCESSORS = ("group_thresholds", "threshold_optimizer")


@dataclass
class Visit:
    """One user's way through the dashboard with one file."""

    server: Server
    file: Path
    count: int
    steps: dict[str, Usage] = field(default_factory=dict)
    responses: dict[str, tuple[float, int]] = field(default_factory=dict)
    """Processor seconds and bytes."""

    def run(self) -> None:
        steps: dict[str, Callable[[], None]] = {
            "Upload": self._upload,
            "Audit": self._audit,
            "Causal analysis": lambda: self.server.analyze_causes(self.dataset),
            "Training with post-processing": self._train,
            "Dashboard responses": self._browse,
        }
        for title, step in steps.items():
            with self.server.metered() as self.steps[title]:
                step()
            print(f"{self.count:,} rows: {title}: {self.steps[title]}", file=sys.stderr)

    def _upload(self) -> None:
        self.dataset = self.server.upload(self.file)
        self.server.call("PUT", f"/datasets/{self.dataset}/roles", ROLES)
        self.spec = {"roles": ROLES}
        self.request = {"dataset_id": self.dataset, "spec": self.spec}

    def _audit(self) -> None:
        self.audit, _ = self.server.analyze("audits", self.dataset, self.spec)

    def _train(self) -> None:
        mitigations = [{"steps": [{"method": method}]} for method in POST_PROCESSORS]
        id, _ = self.server.analyze("experiments", self.dataset, self.spec, mitigations=mitigations)
        self.experiment = f"/experiments/{id}"

    def _browse(self) -> None:
        for title, request in self._pages().items():
            start = self.server.cpu_seconds()
            size = len(self.server.call(*request).content)
            self.responses[title] = (self.server.cpu_seconds() - start, size)

    def _pages(self) -> dict[str, Request]:
        runs = self.server.call("GET", self.experiment).json()["runs"]
        baseline = runs[0]["id"]
        mitigated = next(run["id"] for run in runs if run["mitigation"] == POST_PROCESSORS[0])
        dataset, run = f"/datasets/{self.dataset}", f"/runs/{mitigated}"
        return {
            "Column profiles": ("GET", dataset, None),
            "Last page of rows": ("GET", f"{dataset}/rows?offset={self.count - 20}", None),
            "Check of the roles": ("POST", f"{dataset}/roles/check", ROLES),
            "Audit": ("GET", f"/audits/{self.audit}", None),
            "Causal analysis": ("GET", f"{dataset}/causal", None),
            "Preview of an experiment": ("POST", "/experiments/plan", self.request),
            "Experiment": ("GET", self.experiment, None),
            "Difference of two runs": (
                "POST",
                "/run-differences",
                {"first": baseline, "second": mitigated},
            ),
            "A run's people, first opened": ("GET", f"{run}/individuals", None),
            "Search for people": ("POST", f"{run}/individuals/search", {"favorable": False}),
            "One person": ("GET", f"{run}/rows/0", None),
            "One person's counterfactual": ("GET", f"{run}/rows/0/counterfactual", None),
        }


def measure(count: int) -> Visit:
    """On a new server, after a small table has started the workers and loaded the libraries."""
    with TemporaryDirectory() as folder, serving(Path(folder) / "home") as server:
        for rows in (WARM_UP_ROWS, count):
            visit = Visit(server, Path(folder) / f"{rows}.csv", rows)
            write_adult_like(visit.file, rows)
            visit.run()
    return visit


def growth(visits: Sequence[Visit], step: str) -> list[float]:
    return [big.steps[step].seconds / small.steps[step].seconds for small, big in pairwise(visits)]


def report(visits: Sequence[Visit], show: Callable[..., None]) -> None:
    sizes, largest = [f"{visit.count:,} rows" for visit in visits], visits[-1]
    show(
        "scaling-steps",
        ["Step", *sizes, "Growth", f"Peak memory at {sizes[-1]}"],
        [
            [
                step,
                *(f"{visit.steps[step].seconds:.1f} s" for visit in visits),
                ", ".join(f"{factor:.1f}" for factor in growth(visits, step)),
                f"{usage.peak_bytes / 1e9:.1f} GB",
            ]
            for step, usage in largest.steps.items()
        ],
    )
    show(
        "scaling-responses",
        ["Response", *sizes],
        [
            [title, *(_cost(*visit.responses[title]) for visit in visits)]
            for title in largest.responses
        ],
    )


def _cost(seconds: float, size: int) -> str:
    return f"{seconds:.2f} s, {size / 1000:.1f} kB"


def shortfalls(visits: Sequence[Visit]) -> list[str]:
    allowed = [MOST_GROWTH * big.count / small.count for small, big in pairwise(visits)]
    found = []
    for step, usage in visits[-1].steps.items():
        if any(factor > most for factor, most in zip(growth(visits, step), allowed, strict=True)):
            found.append(f"{step} grows faster than {MOST_GROWTH} times the rows.")
        if usage.peak_bytes >= MOST_BYTES:
            found.append(f"{step} takes {usage.peak_bytes / 1e9:.1f} GB.")
    return found


if __name__ == "__main__":
    asked = [int(argument) for argument in sys.argv[1:]]
    measured = [measure(count) for count in asked or SIZES]
    report(measured, print_table if asked else publish)
    sys.exit("\n".join(shortfalls(measured)) or None)
