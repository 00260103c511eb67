"""A study outside the workbench: whole, or one step at a time for a scheduler."""

import pickle
from copy import deepcopy
from os import PathLike
from pathlib import Path

from forsetiml.analyses.in_process import InProcess, replay
from forsetiml.analyses.study.file import StudyFile
from forsetiml.analyses.study.planning import refuse_to_ask
from forsetiml.analyses.study.results import StudyResult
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
from forsetiml.errors import InputError
from forsetiml.library.finished_study import Study
from forsetiml.library.origin import frame_origin
from forsetiml.provenance import library_versions
from forsetiml.storage.files import content_hash, write_whole
from forsetiml.tables.limits import read_within_limit
from forsetiml.tables.reading.reader import read_table
from forsetiml.tables.table import Table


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
