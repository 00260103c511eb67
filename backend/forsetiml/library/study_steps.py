"""A study outside the workbench, one step at a time, for `forsetiml.study` and for schedulers."""

import pickle
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from forsetiml.analyses.study.arms import apply_arm, baseline_predictions
from forsetiml.analyses.study.candidates import compare_candidates, fit_candidate, pick_baseline
from forsetiml.analyses.study.file import StudyFile
from forsetiml.analyses.study.folds import Folds
from forsetiml.analyses.study.planning import plan_study, refuse_to_ask, spelled_out
from forsetiml.analyses.study.results import LeftOut, PlannedArm, StudyResult
from forsetiml.analyses.study.summary import summarize
from forsetiml.errors import InputError
from forsetiml.jobs.status import Failure
from forsetiml.library.finished_study import FinishedStudy
from forsetiml.library.origin import frame_origin
from forsetiml.models.registry import LEARNERS
from forsetiml.provenance import library_versions
from forsetiml.storage.files import content_hash, write_whole
from forsetiml.tables.limits import read_within_limit
from forsetiml.tables.reading.reader import read_table
from forsetiml.tables.table import Table

_SELECTION = "select"


@dataclass(frozen=True)
class _Folder:
    """The steps' outputs as files, so that each step can run in a process of its own."""

    path: Path

    def get(self, step: str) -> Any:
        file = self.path / step
        return pickle.loads(file.read_bytes()) if file.exists() else None

    def __setitem__(self, step: str, output: Any) -> None:
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_whole(self.path / step, pickle.dumps(output))


class StudySteps:
    """`fit` each learner, `select` the baseline, `apply` each arm, and `summarize`.

    Learners can run side by side, and so can arms. A step can be repeated. Each runs on one
    thread, as in a job, so that the numbers are the same.
    """

    def __init__(
        self, table: Table, saved: StudyFile, data_name: str, folder: Path | None = None
    ) -> None:
        refuse_to_ask(saved.study)
        self._spec = spelled_out(saved.study)
        self._folds = Folds.of(table, self._spec)
        self._plan = plan_study(self._folds, saved.study.models)
        title = saved.name or f"Study of {self._spec.roles.target}"
        self._origin = frame_origin(title, table, data_name)
        # Outputs of other rows, settings or libraries must never be mixed in.
        inputs = f"{self._origin.data_hash}{self._spec.model_dump_json()}{library_versions()}"
        self._outputs: dict[str, Any] | _Folder = (
            _Folder(folder / content_hash(inputs.encode())[:16]) if folder else {}
        )

    @property
    def learners(self) -> list[str]:
        return self._spec.models

    @property
    def arms(self) -> list[str]:
        """The interventions' ids."""
        return [arm.id for arm in self._plan.arms[1:]]

    def fit(self, learner: str) -> None:
        """Cross-validate one learner."""
        _check_among(learner, self.learners)
        with threadpool_limits(1):
            self._outputs[learner] = [
                fit_candidate(self._folds, learner, fold) for fold in range(self._spec.folds)
            ]

    def select(self) -> str:
        """Compare the learners, and return the one that becomes the baseline."""
        fitted, left_out = self._finished(self.learners)
        held_out = {name: [held for held, _ in scores] for name, scores in fitted.items()}
        with threadpool_limits(1):
            candidates = compare_candidates(self._folds, held_out)
        baseline = pick_baseline(self._spec.baseline, candidates)
        result = StudyResult(
            plan=self._plan, candidates=candidates, baseline=baseline, left_out=left_out
        )
        self._outputs[_SELECTION] = result
        return result.chosen().model

    def apply(self, arm: str) -> None:
        """Apply one intervention to the baseline, on every fold."""
        steps, baseline = self._arm(arm).steps, self._output(_SELECTION).chosen()
        held_out, tested = map(list, zip(*self._output(baseline.model), strict=True))
        with threadpool_limits(1):
            self._outputs[arm] = [
                apply_arm(self._folds, baseline, steps, fold, held_out, scores)
                for fold, scores in enumerate(tested)
            ]

    def summarize(self) -> FinishedStudy:
        """Test the differences between the arms."""
        selected: StudyResult = self._output(_SELECTION)
        baseline, (decided, left_out) = selected.chosen(), self._finished(self.arms)
        unmitigated = [
            baseline_predictions(self._folds, baseline, scores)
            for _, scores in self._output(baseline.model)
        ]
        planned = [self._plan.arms[0], *map(self._arm, decided)]
        with threadpool_limits(1):
            arms = summarize(self._folds, planned, [unmitigated, *decided.values()])
        learned = {
            "left_out": [*selected.left_out, *left_out],
            "arms": arms,
            "versions": library_versions(),
        }
        return FinishedStudy(self._spec, selected.model_copy(update=learned), self._origin)

    def run(self) -> FinishedStudy:
        """Every step in turn. A learner or arm that fails is left out, if the study can go on."""
        failed = []
        for learner in self.learners:
            try:
                self.fit(learner)
            except Exception as error:
                failed.append(learner)
                if learner == self._spec.baseline or failed == self.learners:
                    raise
                self._leave_out(learner, Failure.of(error).message)
        self.select()
        for arm in self.arms:
            try:
                self.apply(arm)
            except Exception as error:
                self._leave_out(arm, Failure.of(error).message)
        return self.summarize()

    def _leave_out(self, step: str, reason: str) -> None:
        title = LEARNERS[step].title if step in self.learners else self._arm(step).title
        self._outputs[step] = LeftOut(step=step, title=title, reason=reason)

    def _arm(self, arm: str) -> PlannedArm:
        _check_among(arm, self.arms)
        return self._plan.arms[1 + self.arms.index(arm)]

    def _output(self, step: str) -> Any:
        if (output := self._outputs.get(step)) is None:
            raise InputError(f"The step {step!r} has not run with these rows and settings.")
        return output

    def _finished(self, steps: list[str]) -> tuple[dict[str, Any], list[LeftOut]]:
        outputs = {step: self._output(step) for step in steps}
        return (
            {step: each for step, each in outputs.items() if not isinstance(each, LeftOut)},
            [each for each in outputs.values() if isinstance(each, LeftOut)],
        )


def _check_among(step: str, steps: list[str]) -> None:
    if step not in steps:
        raise InputError(f"{step!r} is not among these: {', '.join(steps)}.")


def study_steps(
    study: str | PathLike[str], data: str | PathLike[str], folder: str | PathLike[str]
) -> StudySteps:
    """The steps of the study in a TOML file, on a table file, with their outputs in `folder`."""
    saved = StudyFile.from_toml(Path(study).read_bytes())
    reading = saved.data.reading.for_roles(saved.study.roles)
    table, _ = read_table(read_within_limit(Path(data)), reading)
    return StudySteps(table, saved, Path(data).name, Path(folder))
