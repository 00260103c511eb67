"""The features as the dashboard asks a running server for them."""

from typing import Any

from benchmarks.server import Server
from benchmarks.speed import features as asked


class Requests:
    def __init__(self, files: asked.Files, server: Server) -> None:
        self._files, self._server = files, server

    def seconds(self, feature: str) -> float:
        self._server.await_rest()
        with self._server.metered() as usage:
            getattr(self, feature)()
        return usage.seconds

    def _analyze(self, kind: str, spec: dict[str, Any], **more: Any) -> tuple[str, Any]:
        return self._server.analyze(kind, self._dataset, spec, **more)

    def upload(self) -> None:
        self._dataset = self._server.upload(self._files.table)
        self._server.call("PUT", f"/datasets/{self._dataset}/roles", asked.TRAINING)

    def review(self) -> None:
        self._server.call("GET", f"/datasets/{self._dataset}/review-suggestion")
        self._analyze("reviews", {"roles": asked.TRAINING})

    def audit(self) -> None:
        self._analyze("audits", {"roles": asked.SCORED, "cutoff": asked.CUTOFF})

    def break_down(self) -> None:
        roles = asked.SCORED | {"legitimate": asked.LEGITIMATE}
        spec = asked.BREAKDOWNS | {"roles": roles, "cutoff": asked.CUTOFF}
        self._audit, _ = self._analyze("audits", spec)

    def report(self) -> None:
        self._server.call("GET", f"/analyses/{self._audit}/report")

    def pay(self) -> None:
        roles = asked.GROUPS | {"target": "salary", "legitimate": asked.LEGITIMATE}
        self._analyze("pay", {"roles": roles, "category": "c0"})

    def causal(self) -> None:
        self._server.analyze_causes(self._dataset)

    def advise(self) -> None:
        request = {"intent": {"goals": ["independence"]}, "dataset_id": self._dataset}
        self._server.call("POST", "/graph/advice", request)

    def experiment(self) -> None:
        mitigations = [{"steps": [{"method": method}]} for method in asked.MITIGATIONS]
        _, trained = self._analyze(
            "experiments", {"roles": asked.TRAINING}, mitigations=mitigations
        )
        runs = {run["mitigation"]: run["id"] for run in trained["runs"]}
        self._pair = {"first": runs[None], "second": runs[asked.MITIGATIONS[0]]}
        self._run = f"/runs/{runs[None]}"

    def compare(self) -> None:
        self._server.call("POST", "/run-differences", self._pair)

    def predict(self) -> None:
        with self._files.table.open("rb") as file:
            form = {"files": {"file": file}, "data": {"reasons": asked.REASONS}}
            job = self._server.call("POST", f"{self._run}/predictions", **form).json()
        self._server.wait(job)
        self._server.call("GET", f"/predictions/{job['analysis_id']}/csv")

    def recourse(self) -> None:
        levers = {"mutable": [{"column": name} for name in asked.LEVERS]}
        self._server.request(f"{self._run}/individuals/recourse", levers)

    def inspect(self) -> None:
        self._server.call("GET", f"{self._run}/individuals")
        self._server.request(f"{self._run}/individuals/map")
        self._server.call("GET", f"{self._run}/rows/0")
        self._server.request(f"{self._run}/individuals/counterfactuals")

    def export(self) -> None:
        self._server.call("GET", f"{self._run}/onnx")

    def study(self) -> None:
        spec = asked.STUDY | {"roles": asked.TRAINING, "models": [asked.STUDY_MODEL]}
        self._analyze("studies", spec)

    def search(self) -> None:
        self._analyze("searches", asked.SEARCH | {"roles": asked.TRAINING})

    def history(self) -> None:
        self._server.call("GET", "/history")
