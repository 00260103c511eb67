"""`forsetiml.study`: a whole study on a pandas frame, with nothing stored."""

from os import PathLike
from pathlib import Path

import pandas as pd

from forsetiml.analyses.experiment.requests import with_added_arms
from forsetiml.analyses.experiment.spec import MethodChoice
from forsetiml.analyses.study.file import StudyFile
from forsetiml.analyses.study.spec import StudySpec
from forsetiml.errors import checking_input
from forsetiml.library.finished_study import FinishedStudy
from forsetiml.library.origin import FRAME_NAME
from forsetiml.library.study_steps import StudySteps
from forsetiml.tables.keywords import table_for, with_spec_keywords


@with_spec_keywords
def study(frame: pd.DataFrame, spec: StudySpec, methods: MethodChoice) -> FinishedStudy:
    """Cross-validate learners, apply an intervention for each criterion, and test the differences.

    Each `mitigation` is one more arm. Bad input raises `forsetiml.InputError`.
    """
    with checking_input():
        spec = with_added_arms(spec, methods)
    return _on_frame(frame, StudyFile(study=spec))


def rerun_study(frame: pd.DataFrame, path: str | PathLike[str]) -> FinishedStudy:
    """Run the study that a TOML file describes."""
    return _on_frame(frame, StudyFile.from_toml(Path(path).read_bytes()))


def _on_frame(frame: pd.DataFrame, saved: StudyFile) -> FinishedStudy:
    return StudySteps(table_for(frame, saved.study.roles), saved, FRAME_NAME).run()
