"""A finished study, as Python callers get it."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from forsetiml.analyses.study.file import StudyData, StudyFile
from forsetiml.analyses.study.results import StudyArm, StudyCandidate, StudyResult
from forsetiml.analyses.study.spec import StudySpec
from forsetiml.analyses.study.workflow import STUDY, StudyOutcome
from forsetiml.docstrings import documented
from forsetiml.metrics.flat import Measured, method_names, picked
from forsetiml.present.notebook import ShowsReport
from forsetiml.present.report import Origin, Report
from forsetiml.tables.table import ReadOptions


@documented
@dataclass(frozen=True, repr=False)
class Study(ShowsReport, Measured):
    """What `study` gives. In a notebook it shows as its report.

    Examples
    --------
    >>> import forsetiml
    >>> loans = forsetiml.fetch("lending")
    >>> result = forsetiml.study(loans.frame, **loans.roles, model="decision_tree", folds=3)
    >>> "baseline.gaps.statistical_parity" in result.flat_metrics()
    True
    """

    spec: StudySpec
    result: StudyResult
    origin: Origin
    reading: ReadOptions
    """How its file was read."""

    @property
    def baseline(self) -> str:
        """The learner's id."""
        return self.result.chosen().model

    @property
    def candidates(self) -> list[StudyCandidate]:
        return self.result.candidates

    @property
    def arms(self) -> list[StudyArm]:
        """The baseline first."""
        return self.result.arms

    def save(self, path: str | PathLike[str]) -> None:
        """Write the TOML file that `rerun_study` reads."""
        data = StudyData(
            name=self.origin.data_name, hash=self.origin.data_hash, reading=self.reading
        )
        saved = StudyFile.of(self.origin.title, data, self.spec, self.result)
        Path(path).write_text(saved.to_toml(), encoding="utf-8")

    def _measures(self) -> dict[str, Any]:
        names = method_names(arm.mitigation for arm in self.arms)
        return {
            name: picked(arm, ("utility", "metrics", "gaps"))
            | {"groups": {g.name: {n: r.mean for n, r in g.rates.items()} for g in arm.groups}}
            for name, arm in zip(names, self.arms, strict=True)
        }

    def _report(self) -> Report:
        return STUDY.report(StudyOutcome(**dict(self.result), spec=self.spec), self.origin)
