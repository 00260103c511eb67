"""The features as commands, each in a new process."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from benchmarks.processes import Usage, environment, run_python
from benchmarks.speed import features as asked


def command(name: str, *words: str | Path, **options: Any) -> list[str]:
    """The arguments of `python` that run a command."""
    return ["-m", "forsetiml", name, *map(str, words), *_flags(options)]


def _flags(options: Mapping[str, Any]) -> list[str]:
    return [
        f"--{name.replace('_', '-')}={value}"
        for name, values in options.items()
        for value in (values if isinstance(values, list) else [values])
    ]


class Commands:
    def __init__(self, files: asked.Files) -> None:
        self._files, self._usage = files, Usage()

    def seconds(self, feature: str) -> float:
        getattr(self, feature)()
        return self._usage.seconds

    def _run(self, name: str, *words: str | Path, **options: Any) -> str:
        home = self._files.folder / "commands"
        done, self._usage = run_python(command(name, *words, **options), environment(home))
        return done.stdout

    def _on_table(self, name: str, **options: Any) -> None:
        self._run(name, self._files.table, **options)

    def review(self) -> None:
        self._on_table("review", **asked.TRAINING)

    def audit(self) -> None:
        self._on_table("audit", **asked.SCORED, cutoff=asked.CUTOFF)

    def break_down(self) -> None:
        options = asked.SCORED | asked.BREAKDOWNS | {"legitimate": asked.LEGITIMATE}
        printed = self._run("audit", self._files.table, "--json", **options, cutoff=asked.CUTOFF)
        self._audit = json.loads(printed)["id"]

    def report(self) -> None:
        self._run("report", self._audit, output=self._files.folder / "report.html")

    def pay(self) -> None:
        options = asked.GROUPS | {"legitimate": asked.LEGITIMATE}
        self._on_table("pay", pay="salary", category="c0", **options)

    def causal(self) -> None:
        self._on_table("causal", **asked.TRAINING)

    def advise(self) -> None:
        self._run("recommend", goal="independence")

    def experiment(self) -> None:
        options = asked.TRAINING | {"mitigation": asked.MITIGATIONS}
        printed = self._run("experiment", self._files.table, "--json", **options)
        self._baseline, self._reweighed, _ = (run["id"] for run in json.loads(printed)["runs"])

    def compare(self) -> None:
        self._run("compare", self._baseline, self._reweighed)

    def predict(self) -> None:
        table, output = self._files.table, self._files.folder / "decided.csv"
        self._run("predict", self._baseline, table, output=output, reasons=asked.REASONS)

    def recourse(self) -> None:
        self._run("recourse", self._baseline, self._files.few_rows, mutable=asked.LEVERS)

    def export(self) -> None:
        self._run("export", self._baseline, output=self._files.folder / "model.onnx")

    def study(self) -> None:
        self._on_table("study", **asked.TRAINING, **asked.STUDY, model=asked.STUDY_MODEL)

    def search(self) -> None:
        self._on_table("search", **asked.TRAINING, **asked.SEARCH)

    def history(self) -> None:
        self._run("history")
