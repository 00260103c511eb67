"""A finished study, as Python callers get it."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from forsetiml.analyses.study.file import StudyData, StudyFile
from forsetiml.analyses.study.results import StudyArm, StudyCandidate, StudyResult
from forsetiml.analyses.study.spec import StudySpec
from forsetiml.analyses.study.workflow import STUDY, StudyOutcome
from forsetiml.present.notebook import ShowsReport
from forsetiml.present.report import Origin, Report


@dataclass(frozen=True, repr=False)
class FinishedStudy(ShowsReport):
    spec: StudySpec
    result: StudyResult
    origin: Origin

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
        data = StudyData(name=self.origin.data_name, hash=self.origin.data_hash)
        saved = StudyFile.of(self.origin.title, data, self.spec, self.result)
        Path(path).write_text(saved.to_toml(), encoding="utf-8")

    def _report(self) -> Report:
        return STUDY.report(StudyOutcome(**dict(self.result), spec=self.spec), self.origin)
