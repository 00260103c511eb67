"""Causal analysis of a pandas frame, for notebooks and scripts."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from forsetiml.causal.analysis import CausalAnalysis, analyze
from forsetiml.causal.spec import CausalConstraints, CausalSpec
from forsetiml.tables.frames import table_from_frame
from forsetiml.tables.preparation import prepare
from forsetiml.tables.roles import Roles

Names = str | Sequence[str]
Pairs = Sequence[tuple[str, str]]


def causal_analysis(
    frame: pd.DataFrame,
    *,
    target: str,
    sensitive: Names,
    favorable: Any = (),
    static: Names = (),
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

    Other keywords are fields of `Roles`, such as `problem`, `cuts` and `unprivileged`.
    """
    given = Roles(
        target=target,
        sensitive=_texts(sensitive),
        favorable=_texts(favorable),
        static=_texts(static),
        **roles,
    )
    spec = CausalSpec(
        constraints=CausalConstraints(
            forbidden=[{"source": source, "target": end} for source, end in forbidden],
            required=[{"source": source, "target": end} for source, end in required],
            tiers=[_texts(tier) for tier in tiers],
            omitted=_texts(omitted),
        ),
        proxies=_texts(proxies),
        resolving=_texts(resolving),
        effort=effort,
        threshold=threshold,
        seed=seed,
    )
    return analyze(prepare(table_from_frame(frame), given), spec)


def _texts(one_or_several: Any) -> list[str]:
    return [str(value) for value in np.atleast_1d(np.array(one_or_several, dtype=object))]
