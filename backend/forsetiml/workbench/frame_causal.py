"""`forsetiml.causal_analysis`: the paths and effects in a pandas frame, with nothing stored."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from forsetiml.causal.analysis import CausalAnalysis, analyze
from forsetiml.causal.spec import CausalConstraints, CausalSpec
from forsetiml.errors import checking_input
from forsetiml.tables.keywords import as_list, roles_from_keywords, table_for
from forsetiml.tables.preparation import prepare_outcome

Names = str | Sequence[str]
Pairs = Sequence[tuple[str, str]]


def causal_analysis(
    frame: pd.DataFrame,
    *,
    target: str,
    sensitive: Names,
    proxies: Names = (),
    resolving: Names = (),
    tiers: Sequence[Names] = (),
    forbidden: Pairs = (),
    required: Pairs = (),
    omitted: Names = (),
    effort: str | None = None,
    threshold: float | None = None,
    seed: int = 0,
    **roles: Any,
) -> CausalAnalysis:
    """The paths from the sensitive columns to the target, and the effects along them.

    Other keywords are fields of `Roles`, such as `favorable`, `static` and `unprivileged`.
    """
    given = roles_from_keywords(target=target, sensitive=sensitive, **roles)
    with checking_input():
        spec = CausalSpec(
            constraints=CausalConstraints(
                forbidden=[{"source": source, "target": end} for source, end in forbidden],
                required=[{"source": source, "target": end} for source, end in required],
                tiers=[as_list(tier) for tier in tiers],
                omitted=as_list(omitted),
            ),
            proxies=as_list(proxies),
            resolving=as_list(resolving),
            effort=effort,
            threshold=threshold,
            seed=seed,
        )
    return analyze(prepare_outcome(table_for(frame, given), given), spec)
