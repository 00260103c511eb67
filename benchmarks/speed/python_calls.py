"""The features as Python calls on a frame, with the libraries loaded."""

import pandas as pd

import forsetiml
from benchmarks.harness import timed
from benchmarks.speed import features as asked


class PythonCalls:
    def __init__(self, files: asked.Files) -> None:
        self._folder = files.folder
        self._frame = pd.read_csv(files.table, dtype={"postal_code": str})

    def seconds(self, feature: str) -> float:
        return timed(getattr(self, feature))[1]

    def review(self) -> None:
        forsetiml.review(self._frame, **asked.TRAINING)

    def audit(self) -> None:
        forsetiml.audit(self._frame, **asked.SCORED, cutoff=asked.CUTOFF)

    def break_down(self) -> None:
        options = asked.SCORED | asked.BREAKDOWNS
        self._audit = forsetiml.audit(
            self._frame, **options, legitimate=asked.LEGITIMATE, cutoff=asked.CUTOFF
        )

    def report(self) -> None:
        self._audit.to_html()

    def pay(self) -> None:
        forsetiml.pay(
            self._frame, pay="salary", category="c0", legitimate=asked.LEGITIMATE, **asked.GROUPS
        )

    def causal(self) -> None:
        forsetiml.causal_analysis(self._frame, **asked.TRAINING)

    def advise(self) -> None:
        forsetiml.recommend("independence")

    def experiment(self) -> None:
        trained = forsetiml.experiment(self._frame, **asked.TRAINING, mitigation=asked.MITIGATIONS)
        self._baseline, self._reweighed, _ = trained.runs

    def compare(self) -> None:
        forsetiml.compare(self._baseline, self._reweighed)

    def predict(self) -> None:
        self._baseline.pipeline.predict(self._frame, reasons=asked.REASONS)

    def recourse(self) -> None:
        rows = self._frame.head(asked.RECOURSE_ROWS)
        forsetiml.recourse(self._baseline, rows, mutable=asked.LEVERS)

    def export(self) -> None:
        forsetiml.export(self._baseline, self._folder / "model.onnx")

    def study(self) -> None:
        forsetiml.study(self._frame, **asked.TRAINING, **asked.STUDY, model=asked.STUDY_MODEL)

    def search(self) -> None:
        forsetiml.search(self._frame, **asked.TRAINING, **asked.SEARCH)
