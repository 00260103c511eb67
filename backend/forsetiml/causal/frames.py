"""Causal analysis of a pandas frame, for notebooks and scripts."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from pydantic import ValidationError

from forsetiml.causal.analysis import CausalAnalysis, analyze
from forsetiml.causal.spec import CausalConstraints, CausalSpec
from forsetiml.errors import input_error_from
from forsetiml.tables.frames import table_from_frame
from forsetiml.tables.keywords import roles_from_keywords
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
    try:
        spec = CausalSpec(
            constraints=CausalConstraints(
                forbidden=[{"source": source, "target": end} for source, end in forbidden],
                required=[{"source": source, "target": end} for source, end in required],
                tiers=[_listed(tier) for tier in tiers],
                omitted=_listed(omitted),
            ),
            proxies=_listed(proxies),
            resolving=_listed(resolving),
            effort=effort,
            threshold=threshold,
            seed=seed,
        )
    except ValidationError as error:
        raise input_error_from(error) from None
    return analyze(prepare_outcome(table_from_frame(frame), given), spec)


def _listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
