"""`forsetiml.study`: a whole study on a pandas frame, with nothing stored."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from forsetiml.errors import checking_input
from forsetiml.experiments.requests import requested_mitigations
from forsetiml.experiments.study.file import StudyFile
from forsetiml.experiments.study.spec import BEST, CLASSIFIERS, StudySpec
from forsetiml.tables.keywords import as_list, roles_from_keywords, table_for
from forsetiml.workbench.finished_study import FinishedStudy
from forsetiml.workbench.frame_origin import FRAME_NAME
from forsetiml.workbench.study_steps import StudySteps


def study(
    frame: pd.DataFrame,
    *,
    model: str | Sequence[str] = (),
    parameters: Mapping[str, Mapping[str, Any]] | None = None,
    baseline: str = BEST,
    mitigation: str | Sequence[str] = (),
    notion: str | None = None,
    method_parameters: Mapping[str, Any] | None = None,
    folds: int = 10,
    scenario: str = "",
    stakeholders: str | Sequence[str] = (),
    drop_duplicates: bool = False,
    test_share: float = 0.2,
    cutoff: float | None = None,
    seed: int = 0,
    **roles: Any,
) -> FinishedStudy:
    """Cross-validate learners, apply an intervention for each criterion, and test the differences.

    `roles` name the columns as the command's options do. `model` names the candidates, all six
    unless given, and `parameters` is by learner. Each `mitigation` is one more arm; `notion` and
    `method_parameters` go to those. Bad input raises `forsetiml.InputError`.
    """
    with checking_input():
        spec = StudySpec(
            scenario=scenario,
            stakeholders=as_list(stakeholders),
            roles=roles_from_keywords(**roles),
            drop_duplicates=drop_duplicates,
            test_share=test_share,
            folds=folds,
            models=as_list(model) or CLASSIFIERS,
            parameters=parameters or {},
            baseline=baseline,
            added_arms=requested_mitigations(
                as_list(mitigation), "classification", notion, method_parameters
            ),
            cutoff=cutoff,
            seed=seed,
        )
    return _on_frame(frame, StudyFile(study=spec))


def rerun_study(frame: pd.DataFrame, path: str | PathLike[str]) -> FinishedStudy:
    """Run the study that a TOML file describes."""
    return _on_frame(frame, StudyFile.from_toml(Path(path).read_bytes()))


def _on_frame(frame: pd.DataFrame, saved: StudyFile) -> FinishedStudy:
    return StudySteps(table_for(frame, saved.study.roles), saved, FRAME_NAME).run()
