"""`forsetiml.causal_analysis`: the paths and effects in a pandas frame, with nothing stored."""

import pandas as pd

from forsetiml.analyses.causal.workflow import CAUSAL, CausalRequest
from forsetiml.analyses.in_process import InProcess
from forsetiml.causal.analysis import CausalAnalysis
from forsetiml.causal.spec import CausalSpec
from forsetiml.tables.keywords import table_for, with_spec_keywords
from forsetiml.tables.roles.spec import Roles


@with_spec_keywords
def causal_analysis(frame: pd.DataFrame, roles: Roles, spec: CausalSpec) -> CausalAnalysis:
    """The paths from the sensitive columns to the target, and the effects along them.

    An edge is a pair of columns. Bad input raises `forsetiml.InputError`.
    """
    table = table_for(frame, roles)
    state = CAUSAL.plan(table, CausalRequest(roles=roles, spec=spec))
    return InProcess(CAUSAL, table, state).finish()
