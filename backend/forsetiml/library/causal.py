"""`forsetiml.causal_analysis`: the paths and effects in a frame or a file, with nothing stored."""

from typing import Any

from pydantic import PrivateAttr

from forsetiml.analyses.causal.workflow import CAUSAL, CausalRequest, CausalResult
from forsetiml.analyses.in_process import InProcess
from forsetiml.causal.spec import CausalSpec
from forsetiml.docstrings import documented
from forsetiml.library.origin import frame_origin, name_of
from forsetiml.metrics.flat import Measured
from forsetiml.present.notebook import ShowsReport
from forsetiml.present.report import Origin, Report
from forsetiml.tables.keywords import table_for, with_spec_keywords
from forsetiml.tables.reading.sources import Source
from forsetiml.tables.roles.spec import Roles


@documented
class CausalAnalysis(ShowsReport, Measured, CausalResult):
    """What `causal_analysis` gives: a graph, and the effects along its paths.

    Examples
    --------
    >>> import forsetiml
    >>> loans = forsetiml.fetch("lending")
    >>> result = forsetiml.causal_analysis(loans.frame, **loans.roles)
    >>> result.flat_metrics()["effects.total"] < 0
    True
    """

    _origin: Origin = PrivateAttr()

    def _report(self) -> Report:
        return CAUSAL.report(self, self._origin)

    def _measures(self) -> dict[str, Any]:
        return {"effects": dict(self.effects), "metrics": self.metrics}


@with_spec_keywords
def causal_analysis(frame: Source, roles: Roles, spec: CausalSpec) -> CausalAnalysis:
    """The paths from the sensitive columns to the target, and the effects along them.

    In `forbidden` and `required`, an edge is a pair of columns, with the cause first.

    Returns
    -------
    CausalAnalysis
        Its `edges`, `mediators`, `confounders` and `effects`.

    Examples
    --------
    >>> import forsetiml
    >>> loans = forsetiml.fetch("lending")
    >>> result = forsetiml.causal_analysis(loans.frame, **loans.roles, resolving="income")
    >>> "income" in result.mediators
    True
    """
    table = table_for(frame, roles)
    state = CAUSAL.plan(table, CausalRequest(roles=roles, spec=spec))
    result = CausalAnalysis(**dict(InProcess(CAUSAL, table, state).finish()))
    result._origin = frame_origin(state.title, table, name_of(frame))
    return result
