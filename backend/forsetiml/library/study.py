"""`forsetiml.study`: a study with nothing stored, whole or one step at a time for a scheduler."""

import pickle
from copy import deepcopy
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from forsetiml.analyses.experiment.requests import with_added_arms
from forsetiml.analyses.experiment.spec import MethodChoice
from forsetiml.analyses.in_process import InProcess, replay
from forsetiml.analyses.study.file import StudyData, StudyFile
from forsetiml.analyses.study.planning import refuse_to_ask
from forsetiml.analyses.study.results import StudyArm, StudyCandidate, StudyResult
from forsetiml.analyses.study.spec import StudySpec
from forsetiml.analyses.study.workflow import (
    SELECTION_STEP,
    STUDY,
    SUMMARY_STEP,
    StudyOutcome,
    StudyState,
)
from forsetiml.analyses.workflow import Done, Task
from forsetiml.docstrings import documented
from forsetiml.errors import InputError, checking_input
from forsetiml.library.origin import frame_origin, name_of
from forsetiml.metrics.flat import Measured, method_names, picked
from forsetiml.present.notebook import ShowsReport
from forsetiml.present.report import Origin, Report
from forsetiml.provenance import library_versions
from forsetiml.storage.files import content_hash, write_whole
from forsetiml.tables.keywords import table_for, with_spec_keywords
from forsetiml.tables.limits import read_within_limit
from forsetiml.tables.reading.reader import read_table
from forsetiml.tables.reading.sources import Data, Source, SourceFile, source_of
from forsetiml.tables.table import ReadOptions, Table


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
        """The cross-validated learners, the best first."""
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


class StudySteps:
    """`fit` each learner, `select` the baseline, `apply` each arm, and `summarize`.

    Learners can run side by side, and so can arms. A step can be repeated. Each runs on one
    thread, as in a job, so that the numbers are the same.
    """

    def __init__(
        self, table: Table, saved: StudyFile, data_name: str, folder: Path | None = None
    ) -> None:
        refuse_to_ask(saved.study)
        self._table, self._planned, self._folder = table, STUDY.plan(table, saved.study), folder
        self._reading = saved.data.reading
        self._origin = frame_origin(saved.name or self._planned.title, table, data_name)

    @property
    def learners(self) -> list[str]:
        return self._planned.spec.models

    @property
    def arms(self) -> list[str]:
        """The interventions' ids."""
        return [arm.id for arm in self._planned.known.plan.arms[1:]]

    def fit(self, learner: str) -> None:
        """Cross-validate one learner."""
        _check_among(learner, self.learners)
        self._perform(learner)

    def select(self) -> str:
        """Compare the learners, and return the one that becomes the baseline."""
        return self._perform(SELECTION_STEP).known.chosen().model

    def apply(self, arm: str) -> None:
        """Apply one intervention to the baseline, on every fold."""
        _check_among(arm, self.arms)
        self._perform(arm)

    def summarize(self) -> Study:
        """Test the differences between the arms."""
        return self._finished(self._perform(SUMMARY_STEP))

    def run(self) -> Study:
        """Every step in turn. A learner or arm that fails is left out, if the study can go on."""
        driver = self._driver()
        driver.finish()
        return self._finished(driver.state)

    def _driver(self) -> InProcess[StudySpec, StudyResult, StudyOutcome]:
        return InProcess(STUDY, self._table, deepcopy(self._planned))

    def _finished(self, state: StudyState) -> Study:
        return Study(state.spec, state.known, self._origin, self._reading)

    def _perform(self, step: str) -> StudyState:
        """Replays the study from the outputs in the folder, and adds those of one step."""
        assert self._folder
        # Outputs of other rows, settings or libraries must never be mixed in.
        inputs = self._origin.data_hash, self._planned.spec.model_dump_json(), library_versions()
        folder = self._folder / content_hash(str(inputs).encode())[:16]
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        driver, performed = self._driver(), []

        def output(task: Task) -> Done | None:
            file = folder / f"{task.spec.step}-{getattr(task.spec, 'fold', 0)}"
            if task.spec.step == step:
                write_whole(file, pickle.dumps(driver.perform(task)))
                performed.append(task)
            return driver.done(task, pickle.loads(file.read_bytes())) if file.exists() else None

        missing = replay(STUDY, driver.state, output)
        if not performed:
            needed = missing[0].spec.step
            raise InputError(f"The step {needed!r} has not run with these rows and settings.")
        return driver.state


def _check_among(step: str, steps: list[str]) -> None:
    if step not in steps:
        raise InputError(f"{step!r} is not among these: {', '.join(steps)}.")


@documented
def study_steps(
    study: str | PathLike[str], data: str | PathLike[str], folder: str | PathLike[str]
) -> StudySteps:
    """The steps of the study in a TOML file, on a table file, with their outputs in `folder`.

    It lets a scheduler run each step in a process of its own. The steps pass scores as pickles
    through the folder, so every worker must see it and nobody else may write to it.

    Parameters
    ----------
    study : str | PathLike[str]
        The TOML file, which `Study.save` or the dashboard wrote.
    data : str | PathLike[str]
        A table's file, such as CSV, xlsx or Parquet.
    folder : str | PathLike[str]
        Where the steps leave their outputs for each other.

    Returns
    -------
    StudySteps
        `fit` each of its `learners`, `select`, `apply` each of its `arms`, and `summarize`.

    Examples
    --------
    >>> import forsetiml
    >>> loans = forsetiml.fetch("lending")
    >>> result = forsetiml.study(loans.frame, **loans.roles, model="decision_tree", folds=3)
    >>> result.save("study.toml")
    >>> loans.frame.to_parquet("loans.parquet")
    >>> steps = forsetiml.study_steps("study.toml", "loans.parquet", "steps")
    >>> steps.fit("decision_tree")
    >>> steps.select()
    'decision_tree'
    """
    saved = StudyFile.from_toml(Path(study).read_bytes())
    reading = saved.data.reading.for_roles(saved.study.roles)
    table, _ = read_table(read_within_limit(Path(data)), reading)
    return StudySteps(table, saved, Path(data).name, Path(folder))


@with_spec_keywords
def study(frame: Source, spec: StudySpec, methods: MethodChoice) -> Study:
    """Cross-validate learners, apply an intervention for each criterion, and test what differs.

    Each `mitigation` is one more arm.

    Returns
    -------
    Study
        Its `candidates`, the best learner first, and its `arms`, the baseline first.

    Examples
    --------
    >>> import forsetiml
    >>> loans = forsetiml.fetch("lending")
    >>> result = forsetiml.study(loans.frame, **loans.roles, model="decision_tree", folds=3)
    >>> result.baseline
    'decision_tree'
    """
    with checking_input():
        spec = with_added_arms(spec, methods)
    data = StudyData(reading=frame.reading) if isinstance(frame, SourceFile) else StudyData()
    return _on_frame(frame, StudyFile(study=spec, data=data))


@documented
def rerun_study(frame: Data, path: str | PathLike[str]) -> Study:
    """Run the study that a TOML file describes.

    Parameters
    ----------
    frame : DataFrame | ArrowFrame | str | PathLike[str]
        The rows, as for `study`. A file is read as the study's own was.
    path : str | PathLike[str]
        The TOML file, which `Study.save` or the dashboard wrote.

    Returns
    -------
    Study
        As `study` gives it.

    Examples
    --------
    >>> import forsetiml
    >>> loans = forsetiml.fetch("lending")
    >>> result = forsetiml.study(loans.frame, **loans.roles, model="decision_tree", folds=3)
    >>> result.save("study.toml")
    >>> forsetiml.rerun_study(loans.frame, "study.toml").arms == result.arms
    True
    """
    saved, source = StudyFile.from_toml(Path(path).read_bytes()), source_of(frame)
    if isinstance(source, SourceFile):
        source = SourceFile(source.path, saved.data.reading)
    return _on_frame(source, saved)


def _on_frame(frame: Source, saved: StudyFile) -> Study:
    return StudySteps(table_for(frame, saved.study.roles), saved, name_of(frame)).run()
