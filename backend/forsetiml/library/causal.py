"""`forsetiml.causal_analysis`: the paths and effects in a frame or a file, with nothing stored."""

from typing import Any

from forsetiml.analyses.causal.workflow import CAUSAL, CausalRequest
from forsetiml.analyses.in_process import InProcess
from forsetiml.causal import analysis
from forsetiml.causal.spec import CausalSpec
from forsetiml.docstrings import documented
from forsetiml.metrics.flat import Measured
from forsetiml.tables.keywords import table_for, with_spec_keywords
from forsetiml.tables.reading.sources import Source
from forsetiml.tables.roles.spec import Roles


@documented
class CausalAnalysis(Measured, analysis.CausalAnalysis):
    """What `causal_analysis` gives: a graph, and the effects along its paths.

    Examples
    --------
    >>> import forsetiml
    >>> loans = forsetiml.fetch("lending")
    >>> result = forsetiml.causal_analysis(loans.frame, **loans.roles)
    >>> result.flat_metrics()["effects.total"] < 0
    True
    """

    def _measures(self) -> dict[str, Any]:
        return {"effects": dict(self.effects), "metrics": self.metrics}


@with_spec_keywords
def causal_analysis(frame: Source, roles: Roles, spec: CausalSpec) -> CausalAnalysis:
    """The paths from the sensitive columns to the target, and the effects along them.

    An edge is a pair of columns.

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
    return CausalAnalysis(**dict(InProcess(CAUSAL, table, state).finish()))
