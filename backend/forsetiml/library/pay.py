"""`forsetiml.pay`: the pay gaps of a frame or a file, with nothing stored."""

from typing import Any

from pydantic import PrivateAttr

from forsetiml.analyses.in_process import InProcess
from forsetiml.analyses.pay import result as computed
from forsetiml.analyses.pay.presenter import pay_title
from forsetiml.analyses.pay.spec import PaySpec
from forsetiml.analyses.pay.workflow import PAY
from forsetiml.analyses.workflow import State
from forsetiml.docstrings import documented
from forsetiml.library.origin import frame_origin, name_of
from forsetiml.present.notebook import ShowsReport
from forsetiml.present.report import Finding, Report
from forsetiml.tables.keywords import table_for, with_spec_keywords
from forsetiml.tables.reading.sources import Source


@documented
class Pay(ShowsReport, computed.Pay):
    """What `pay` gives. In a notebook it shows as its report. Only `table("raises")` names people.

    Examples
    --------
    >>> import forsetiml
    >>> staff = forsetiml.fetch("payroll").frame
    >>> result = forsetiml.pay(staff, pay="salary", sensitive="gender", legitimate="level")
    >>> bool((result.table("raises")["Raise"] >= 0).all())
    True
    """

    _presented: Report = PrivateAttr()

    @property
    def findings(self) -> list[Finding]:
        """In plain words, the answer first."""
        return self._presented.findings

    def _report(self) -> Report:
        return self._presented


@with_spec_keywords
def pay(frame: Source, spec: PaySpec) -> Pay:
    """Measure a payroll's pay gaps, what remains among people alike, and the cost to close it.

    Returns
    -------
    Pay
        Its `gaps`, `quartiles`, `categories` and `findings`.

    Examples
    --------
    >>> import forsetiml
    >>> staff = forsetiml.fetch("payroll").frame
    >>> result = forsetiml.pay(staff, pay="salary", sensitive="gender", category="job")
    >>> result.gaps[0].group, result.gaps[0].mean.value > 0
    ('Female', True)
    """
    table = table_for(frame, spec.roles, spec.needed_columns())
    state: State[PaySpec, Any] = State("", spec, None)
    record = InProcess(PAY, table, state).finish()
    result = Pay(**{name: getattr(record, name) for name in Pay.model_fields})
    result._presented = PAY.report(
        record, frame_origin(pay_title(record.spec), table, name_of(frame))
    )
    return result
