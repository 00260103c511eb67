"""`forsetiml.audit`: an audit of a frame or a file, with nothing stored."""

import warnings

from pydantic import PrivateAttr

from forsetiml.analyses.audit import result as computed
from forsetiml.analyses.audit.presenter import audit_title
from forsetiml.analyses.audit.spec import AuditSpec
from forsetiml.analyses.audit.workflow import AUDIT
from forsetiml.analyses.workflow import Inputs
from forsetiml.docstrings import documented
from forsetiml.library.origin import LateOrigin, name_of
from forsetiml.present.notebook import ShowsReport
from forsetiml.present.report import Report
from forsetiml.settings import Settings
from forsetiml.tables.keywords import table_for, with_spec_keywords
from forsetiml.tables.reading.sources import Source, SourceFile


@documented
class Audit(ShowsReport, computed.Audit):
    """What `audit` gives. In a notebook it shows as its report.

    Examples
    --------
    >>> import forsetiml
    >>> loans = forsetiml.fetch("lending")
    >>> result = forsetiml.audit(loans.frame, **loans.roles)
    >>> result.flat_metrics()["metrics.disparate_impact"] < 1
    True
    """

    _origin: LateOrigin = PrivateAttr()

    def _report(self) -> Report:
        return AUDIT.report(self, self._origin.get())


@with_spec_keywords
def audit(frame: Source, spec: AuditSpec) -> Audit:
    """Audit a frame's outcomes, decisions or scores.

    The rows may also be a folder of Parquet or CSV parts, which need not fit in memory.

    Returns
    -------
    Audit
        Its `groups`, `metrics`, `notions` and `findings`.

    Examples
    --------
    >>> import forsetiml
    >>> loans = forsetiml.fetch("lending")
    >>> result = forsetiml.audit(
    ...     loans.frame, target="loan_status", favorable="approved", sensitive="gender"
    ... )
    >>> result.notions["statistical_parity"].verdict
    'disparity'
    """
    if isinstance(frame, SourceFile) and frame.path.is_dir():
        return _audit_folder(frame, spec)
    table = table_for(frame, spec.roles, spec.needed_columns())
    return _audited(spec, Inputs(table, {}), name_of(frame))


def _audited(spec: AuditSpec, inputs: Inputs, name: str) -> Audit:
    """Without a plan, which would measure the parts that were asked for just to check them."""
    result = Audit(**dict(AUDIT.kind.perform(spec, inputs).result))
    result._origin = LateOrigin(audit_title(result.spec), inputs.table, name)
    return result


def _audit_folder(source: SourceFile, spec: AuditSpec) -> Audit:
    from forsetiml.jobs.folders import gather_folder  # only a folder needs its readers

    found = gather_folder(source.path, spec, source.reading, Settings())
    for note in (*found.folder.notes, *found.report.notes):
        warnings.warn(f"{source.path.name}: {note}", stacklevel=4)
    inputs = Inputs(found.table, found.counted.files() if found.counted else {})
    return _audited(spec, inputs, found.name)
