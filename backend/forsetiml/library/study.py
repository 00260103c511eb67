"""`forsetiml.study`: a whole study on a frame or a file, with nothing stored."""

from os import PathLike
from pathlib import Path

from forsetiml.analyses.experiment.requests import with_added_arms
from forsetiml.analyses.experiment.spec import MethodChoice
from forsetiml.analyses.study.file import StudyData, StudyFile
from forsetiml.analyses.study.spec import StudySpec
from forsetiml.docstrings import documented
from forsetiml.errors import checking_input
from forsetiml.library.finished_study import Study
from forsetiml.library.origin import name_of
from forsetiml.library.study_steps import StudySteps
from forsetiml.tables.keywords import table_for, with_spec_keywords
from forsetiml.tables.reading.sources import Data, Source, SourceFile, source_of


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
