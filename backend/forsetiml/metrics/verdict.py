"""From a notion's comparisons to its gap, score and verdict."""

from collections.abc import Sequence

import numpy as np

from forsetiml.metrics.assessment import NotionResult, Tolerances, Verdict
from forsetiml.metrics.comparison import Comparison, Extent, GapBounds
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.grouped import GroupedRows
from forsetiml.metrics.grouping import NO_PAIR, SMALL_GROUP
from forsetiml.metrics.intervals import FALSE_ALARM, Interval
from forsetiml.metrics.wording import lacking, listed
from forsetiml.schema import Bools

SMALL_ONE_FAILS = "The larger groups are within tolerance, but a small one clearly is not."
_ROUNDING = 1e-12
"""Keeps 0.55 - 0.50 from counting as over 0.05."""
_OFF_FOR_ALL = (
    "The scores are not the probabilities of the outcome, but nothing shows that they are off "
    "more for one group than for another."
)
_ZERO_OVER_ZERO = "The value is 0 in every group, so there is no ratio."


def evaluate_notion(
    parts: Sequence[Comparison],
    grouped: GroupedRows,
    tolerances: Tolerances,
    seed: int,
    alpha: float = FALSE_ALARM,
) -> NotionResult:
    among = grouped.headline
    judged = [part.judged(among) for part in parts]
    left_out = _names(grouped, ~np.all(judged, axis=0))
    unjudged = _why_unjudged(parts, judged, grouped)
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

    found = _worst_bounds(parts, among, seed, alpha)
    verdict, explanation = _verdict(found, tolerances)
    small = _names(grouped, grouped.known & ~among)
    if verdict == "within_tolerance" and unjudged:
        verdict, explanation = "inconclusive", "The groups that can be judged are within tolerance."
    elif verdict == "within_tolerance" and small:
        everyone = _worst_bounds(parts, grouped.known, seed, alpha)
        if _excess(_extent(everyone, surely=True), everyone.scale, tolerances):
            verdict = "inconclusive"
            explanation = SMALL_ONE_FAILS
    not_counted = f"Not counted, with under {SMALL_GROUP} rows: {listed(small)}." if small else ""
    grounds = " ".join(filter(None, [explanation, unjudged]))
    ends = found.ends if found.gap.value > 0 else None
    return NotionResult(
        gap=found.gap.estimate(unjudged),
        score=found.score.estimate(_ZERO_OVER_ZERO),
        verdict=verdict,
        explanation=f"{grounds} {not_counted}".strip(),
        grounds=grounds if small else None,
        complement=found.complement and found.complement.estimate(_ZERO_OVER_ZERO),
        scale=found.scale,
        lowest=grouped.names[ends[0]] if ends else None,
        highest=grouped.names[ends[1]] if ends else None,
        left_out=left_out,
    )


def disparity_among(
    parts: Sequence[Comparison], among: Bools, alpha: float, tolerances: Tolerances, seed: int
) -> Interval | None:
    """The gap of these groups, if it is a disparity at this risk of a false alarm."""
    if np.isnan(point_gap(parts, among)):
        return None
    found = _worst_bounds(parts, among, seed, alpha)
    return found.gap if _verdict(found, tolerances)[0] == "disparity" else None


def point_gap(parts: Sequence[Comparison], among: Bools) -> float:
    """NaN if any part is unknown, since that part might be the worst."""
    return float(np.max([part.gap(among) for part in parts]))


def _why_unjudged(parts: Sequence[Comparison], judged: list[Bools], grouped: GroupedRows) -> str:
    missing = [_names(grouped, grouped.headline & ~flags) for flags in judged]
    reasons = [
        lacking(names, part.undefined_with)
        for part, names in zip(parts, missing, strict=True)
        if names
    ]
    return " ".join(dict.fromkeys(reasons))


def _worst_bounds(parts: Sequence[Comparison], among: Bools, seed: int, alpha: float) -> GapBounds:
    """The largest gap and the lowest ratios of the parts, which share the risk of a false alarm."""
    rng = np.random.default_rng(seed)
    of_parts = [part.bounds(among, alpha / len(parts), rng) for part in parts]
    widest = max(of_parts, key=lambda bounds: float(bounds.gap.value))
    complements = [bounds.complement for bounds in of_parts if bounds.complement]
    gap = np.max([bounds.gap for bounds in of_parts], axis=0)
    real_gaps, *real_ratios = np.transpose([_significant(bounds) for bounds in of_parts])
    return GapBounds(
        gap=Interval(*np.where(gap < _ROUNDING * widest.scale, 0.0, gap)),
        score=Interval(*np.fmin.reduce([bounds.score for bounds in of_parts])),
        complement=Interval(*np.fmin.reduce(complements)) if complements else None,
        scale=widest.scale,
        ends=widest.ends,
        significant=Extent(real_gaps.max(), *np.fmin.reduce(real_ratios, axis=1)),
        shared=next((bounds.shared for bounds in of_parts if bounds.shared), None),
    )


def _extent(found: GapBounds, surely: bool = False) -> Extent:
    """That of the estimate, or with `surely` the mildest in its interval."""
    ratios = (found.score, found.complement)
    return Extent(
        float(found.gap.low if surely else found.gap.value) / found.scale,
        *(float(ratio.high if surely else ratio.value) for ratio in ratios if ratio),
    )


def _significant(found: GapBounds) -> Extent:
    if found.gap.low < _ROUNDING * found.scale:
        return Extent()
    return found.significant or _extent(found)


def _verdict(found: GapBounds, tolerances: Tolerances) -> tuple[Verdict, str]:
    # One and the same difference must be both: a slight but certain one between two large groups
    # does not vouch for a wide one of thirty people.
    if excess := _excess(_significant(found), found.scale, tolerances):
        return "disparity", f"The gap is more than chance explains, and {excess}."
    if found.shared and _excess(found.shared, found.scale, tolerances):
        return "inconclusive", _OFF_FOR_ALL
    if excess := _excess(_extent(found), found.scale, tolerances):
        doubt = f"Chance could explain the gap, although {excess}."
        slight = "Only differences inside the tolerances are more than chance explains."
        return "inconclusive", f"{doubt} {slight}" if found.gap.low > 0 else doubt
    if found.gap.high / found.scale > tolerances.gap:
        return "inconclusive", "There are too few rows to rule out a gap over the tolerance."
    doubtful = [
        ratio for ratio in (found.score, found.complement) if ratio and ratio.low < tolerances.ratio
    ]
    if any(np.isnan(ratio.value) for ratio in doubtful):
        return (
            "inconclusive",
            "The value or its opposite is 0 in every group, so no ratio is known.",
        )
    if doubtful:
        return "inconclusive", "There are too few rows to rule out a ratio under the tolerance."
    return "within_tolerance", "The whole interval is inside both tolerances."


def _excess(extent: Extent, scale: float, tolerances: Tolerances) -> str | None:
    """The tolerance that it breaks."""
    if extent.gap > tolerances.gap + _ROUNDING:
        return f"it is over the tolerance of {tolerances.gap:g}{' of its scale' * (scale != 1)}"
    ratios = {"the score": extent.score, "the ratio of the opposite rates": extent.complement}
    for name, ratio in ratios.items():
        if ratio < tolerances.ratio - _ROUNDING:
            return f"{name} is under {tolerances.ratio:g}"
    return None


def _names(grouped: GroupedRows, flags: Bools) -> list[str]:
    return [grouped.names[code] for code in np.flatnonzero(flags)]
