"""`forsetiml.study`: a whole study on a pandas frame, with nothing stored."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

from forsetiml.errors import checking_input
from forsetiml.experiments.requests import requested_mitigations
from forsetiml.experiments.study.arms import apply_arm, baseline_predictions
from forsetiml.experiments.study.candidates import compare_candidates, fit_candidate, pick_baseline
from forsetiml.experiments.study.file import StudyData, StudyFile
from forsetiml.experiments.study.folds import Folds
from forsetiml.experiments.study.planning import plan_study, refuse_to_ask, spelled_out
from forsetiml.experiments.study.results import LeftOut, StudyArm, StudyCandidate, StudyResult
from forsetiml.experiments.study.spec import BEST, CLASSIFIERS, StudySpec
from forsetiml.experiments.study.summary import summarize
from forsetiml.jobs.status import Failure
from forsetiml.models.registry import LEARNERS
from forsetiml.provenance import library_versions
from forsetiml.reports.notebook import ShowsReport
from forsetiml.reports.page import Origin, Report
from forsetiml.reports.study import study_report
from forsetiml.schema import Floats
from forsetiml.tables.frames import table_from_frame
from forsetiml.tables.keywords import as_list, roles_from_keywords
from forsetiml.workbench.frame_origin import frame_origin


@dataclass(frozen=True, repr=False)
class FrameStudy(ShowsReport):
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
        return study_report(self.spec, self.result, self.origin)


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
) -> FrameStudy:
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


def rerun_study(frame: pd.DataFrame, path: str | PathLike[str]) -> FrameStudy:
    """Run the study that a TOML file describes."""
    return _on_frame(frame, StudyFile.from_toml(Path(path).read_bytes()))


def _on_frame(frame: pd.DataFrame, saved: StudyFile) -> FrameStudy:
    refuse_to_ask(saved.study)
    spec, table = spelled_out(saved.study), table_from_frame(frame)
    with threadpool_limits(1):  # as in a job, so that the numbers are the same
        result = _perform(Folds.of(table, spec))
    title = saved.name or f"Study of {spec.roles.target}"
    origin = frame_origin(title, table)
    return FrameStudy(spec, result, origin)


def _perform(folds: Folds) -> StudyResult:
    spec, plan = folds.spec, plan_study(folds)
    left_out: list[LeftOut] = []

    @contextmanager
    def dispensable(step: str, title: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if step == spec.baseline or (step == spec.models[-1] and not fitted):
                raise
            left_out.append(LeftOut(step=step, title=title, reason=Failure.of(error).message))

    fitted: dict[str, list[tuple[Floats, Floats]]] = {}
    for model in spec.models:
        with dispensable(model, LEARNERS[model].title):
            fitted[model] = [fit_candidate(folds, model, fold) for fold in range(spec.folds)]
    held_out = {model: [held for held, _ in scores] for model, scores in fitted.items()}
    candidates = compare_candidates(folds, held_out)
    result = StudyResult(
        plan=plan, candidates=candidates, baseline=pick_baseline(spec.baseline, candidates)
    )
    baseline = result.chosen()
    tested = [scores for _, scores in fitted[baseline.model]]
    decided = {plan.arms[0].id: [baseline_predictions(folds, baseline, each) for each in tested]}
    for arm in plan.arms[1:]:
        with dispensable(arm.id, arm.title):
            decided[arm.id] = [
                apply_arm(folds, baseline, arm.steps, fold, held_out[baseline.model], scores)
                for fold, scores in enumerate(tested)
            ]
    arms = summarize(folds, [arm for arm in plan.arms if arm.id in decided], [*decided.values()])
    return result.model_copy(
        update={"left_out": left_out, "arms": arms, "versions": library_versions()}
    )
