"""From a notion's comparisons to its gap, score and verdict."""

from collections.abc import Sequence

import numpy as np

from forsetiml.metrics.assessment import NotionResult, Tolerances, Verdict
from forsetiml.metrics.comparison import Comparison, Finding
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.evidence import Evidence
from forsetiml.metrics.grouping import NO_PAIR, SMALL_GROUP, lacking, listed
from forsetiml.metrics.intervals import FALSE_ALARM, Band
from forsetiml.schema import Bools

_ROUNDING = 1e-12
"""Keeps 0.55 - 0.50 from counting as over 0.05."""
_ZERO_OVER_ZERO = "The value is 0 in every group, so there is no ratio."


def judge(
    parts: Sequence[Comparison], evidence: Evidence, tolerances: Tolerances, seed: int
) -> NotionResult:
    among = evidence.headline
    judged = [part.judged(among) for part in parts]
    left_out = _names(evidence, ~np.all(judged, axis=0))
    unjudged = _why_unjudged(parts, judged, evidence)
    if np.isnan(point_gap(parts, among)):
        reason = unjudged or NO_PAIR
        nothing = Estimate.undefined(reason)
        return NotionResult(
            gap=nothing,
            score=nothing,
            verdict="inconclusive",
            explanation=reason,
            left_out=left_out,
        )

    found = _worst_finding(parts, among, seed)
    verdict, explanation = _verdict(found, tolerances)
    small = _names(evidence, ~among)
    if verdict == "within_tolerance" and unjudged:
        verdict, explanation = "inconclusive", "The groups that can be judged are within tolerance."
    elif verdict == "within_tolerance" and small:
        everyone = _worst_finding(parts, np.ones_like(among), seed)
        if _excess(everyone, tolerances, surely=True):
            verdict = "inconclusive"
            explanation = "The larger groups are within tolerance, but a small one clearly is not."
    not_counted = f"Not counted, with under {SMALL_GROUP} rows: {listed(small)}." if small else ""
    ends = found.ends if found.gap.value > 0 else None
    return NotionResult(
        gap=found.gap.estimate(unjudged),
        score=found.score.estimate(_ZERO_OVER_ZERO),
        verdict=verdict,
        explanation=" ".join(filter(None, [explanation, unjudged, not_counted])),
        complement=found.complement and found.complement.estimate(_ZERO_OVER_ZERO),
        scale=found.scale,
        lowest=evidence.names[ends[0]] if ends else None,
        highest=evidence.names[ends[1]] if ends else None,
        left_out=left_out,
    )


def point_gap(parts: Sequence[Comparison], among: Bools) -> float:
    """NaN if any part is unknown, since that part might be the worst."""
    return float(np.max([part.gap(among) for part in parts]))


def _why_unjudged(parts: Sequence[Comparison], judged: list[Bools], evidence: Evidence) -> str:
    missing = [_names(evidence, evidence.headline & ~flags) for flags in judged]
    reasons = [
        lacking(names, part.lack) for part, names in zip(parts, missing, strict=True) if names
    ]
    return " ".join(dict.fromkeys(reasons))


def _worst_finding(parts: Sequence[Comparison], among: Bools, seed: int) -> Finding:
    """The largest gap and the lowest ratios of the parts, which share the risk of a false alarm."""
    rng = np.random.default_rng(seed)
    findings = [part.finding(among, FALSE_ALARM / len(parts), rng) for part in parts]
    widest = max(findings, key=lambda finding: float(finding.gap.value))
    complements = [finding.complement for finding in findings if finding.complement]
    gap = np.max([finding.gap for finding in findings], axis=0)
    return Finding(
        gap=Band(*np.where(gap < _ROUNDING * widest.scale, 0.0, gap)),
        score=Band(*np.fmin.reduce([finding.score for finding in findings])),
        complement=Band(*np.fmin.reduce(complements)) if complements else None,
        scale=widest.scale,
        ends=widest.ends,
    )


def _verdict(found: Finding, tolerances: Tolerances) -> tuple[Verdict, str]:
    excess = _excess(found, tolerances, surely=False)
    if excess and found.gap.low > 0:
        return "disparity", f"The gap is more than chance explains, and {excess}."
    if excess:
        return "inconclusive", f"Chance could explain the gap, although {excess}."
    if found.gap.high / found.scale > tolerances.gap:
        return "inconclusive", "There are too few rows to rule out a gap over the tolerance."
    if any(ratio and ratio.low < tolerances.ratio for ratio in (found.score, found.complement)):
        return "inconclusive", "There are too few rows to rule out a ratio under the tolerance."
    return "within_tolerance", "The whole interval is inside both tolerances."


def _excess(found: Finding, tolerances: Tolerances, surely: bool) -> str | None:
    """The tolerance that the estimate breaks, or with `surely` that its whole interval does."""
    if (found.gap.low if surely else found.gap.value) / found.scale > tolerances.gap + _ROUNDING:
        of_scale = "" if found.scale == 1 else " of its scale"
        return f"it is over the tolerance of {tolerances.gap:g}{of_scale}"
    ratios = {"the score": found.score, "the ratio of the opposite rates": found.complement}
    for name, ratio in ratios.items():
        if ratio and (ratio.high if surely else ratio.value) < tolerances.ratio - _ROUNDING:
            return f"{name} is under {tolerances.ratio:g}"
    return None


def _names(evidence: Evidence, flags: Bools) -> list[str]:
    return [evidence.names[code] for code in np.flatnonzero(flags)]
