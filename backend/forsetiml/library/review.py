"""`forsetiml.review`: from a frame or a file to an answer on one page, with nothing stored."""

from pydantic import PrivateAttr

from forsetiml.analyses.in_process import InProcess
from forsetiml.analyses.review import result as computed
from forsetiml.analyses.review.completion import Completion, complete, for_newer
from forsetiml.analyses.review.found import EarlierReview
from forsetiml.analyses.review.presenter import QUESTIONS
from forsetiml.analyses.review.spec import ReviewSpec
from forsetiml.analyses.review.workflow import REVIEW
from forsetiml.docstrings import documented
from forsetiml.errors import InputError
from forsetiml.library.origin import frame_origin, name_of
from forsetiml.present.notebook import ShowsReport
from forsetiml.present.report import Origin, Paragraph, Report
from forsetiml.tables.keywords import table_for, with_spec_keywords
from forsetiml.tables.profile import profile_table
from forsetiml.tables.reading.sources import Data, Source, source_of
from forsetiml.tables.table import Table


@documented
class Review(ShowsReport, computed.Review):
    """What `review` gives. In a notebook it shows as its page.

    Examples
    --------
    >>> import forsetiml
    >>> loans = forsetiml.fetch("lending")
    >>> forsetiml.review(loans.frame, **loans.roles).answers[0].group
    'Female'
    """

    _origin: Origin = PrivateAttr()

    def _report(self) -> Report:
        return REVIEW.report(self, self._origin)

    def again(self, frame: Data) -> "Review":
        """Review newer rows of the same shape with the same roles, and say what has changed."""
        source = source_of(frame)
        table = table_for(source, self.spec.roles, [])
        earlier = EarlierReview.of(self, self._origin.data_name, self._origin.created)
        return _reviewed(table, for_newer(table, self), name_of(source), earlier)

    def __repr__(self) -> str:
        report = self._report()
        lines = [
            report.origin.title,
            *map(_line, report.lead),
            *(f"- {f}" for f in report.findings),
        ]
        for section in report.sections:
            if section.id in QUESTIONS and section.blocks:
                said = (block for block in section.blocks if isinstance(block, Paragraph))
                lines += [section.title, *(f"- {_line(block)}" for block in said)]
        return "\n".join(lines)


def _line(block: object) -> str:
    return f"{block.lead} {block.text}".strip() if isinstance(block, Paragraph) else ""


@with_spec_keywords
def review(frame: Source, spec: ReviewSpec) -> Review:
    """Say whether there is a problem, where, why, and what to do next.

    Roles that are not given are suggested by the columns' names and values. Where one cannot be
    suggested with confidence, the error gives the call to complete.

    Returns
    -------
    Review
        Its `answers`, its `actions`, and the `roles` that it used.

    Examples
    --------
    >>> import forsetiml
    >>> loans = forsetiml.fetch("lending").frame
    >>> found = forsetiml.review(loans, target="loan_status", sensitive="gender")
    >>> found.roles.favorable, found.answers[0].verdict
    (['approved'], 'disparity')
    """
    table = table_for(frame, spec.roles, [])
    completion = complete(table, profile_table(table), spec)
    if completion.open:
        raise InputError(f"{completion.doubts()}\n{_call(completion)}", completion.open[0].role)
    return _reviewed(table, completion.spec, name_of(frame))


def _call(completion: Completion) -> str:
    known = [f"{name}={value!r}" for name, value in completion.settings().items()]
    unknown = [f"{each.role}=..." for each in completion.open]
    return f"forsetiml.review({', '.join(['frame', *known, *unknown])})"


def _reviewed(
    table: Table, spec: ReviewSpec, name: str, earlier: EarlierReview | None = None
) -> Review:
    state = REVIEW.plan(table, spec, earlier=earlier)
    result = Review(**dict(InProcess(REVIEW, table, state).finish()))
    result._origin = frame_origin(state.title, table, name)
    return result
