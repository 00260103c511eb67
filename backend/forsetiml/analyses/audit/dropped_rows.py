"""Rows with a decision, but without an outcome or a score.

They are often the rejected applicants, so the rows that remain can look even.
"""

from forsetiml.metrics.assessment import Assessment, NotionResult

_NOTABLE_SHIFT = 0.01
_HIDDEN = "The rows used are within tolerance, but with the dropped ones there is a disparity."


def with_scores(everyone: Assessment, scored: Assessment) -> Assessment:
    """What only scores answer comes from the rows that have one."""
    groups = [
        group.model_copy(update={"rates": part.rates | group.rates})
        for group, part in zip(everyone.groups, scored.groups, strict=True)
    ]
    # Without scores this one falls back on the decisions.
    of_scores = {"ks_statistical_parity": scored.metrics["ks_statistical_parity"]}
    return everyone.model_copy(
        update={
            "groups": groups,
            "metrics": scored.metrics | everyone.metrics | of_scores,
            "notions": scored.notions | everyone.notions,
            "absent": scored.absent,
        }
    )


def differ(used: Assessment, all_decided: Assessment) -> bool:
    return any(
        notion.verdict != used.notions[name].verdict
        or abs((notion.gap.value or 0) - (used.notions[name].gap.value or 0)) > _NOTABLE_SHIFT
        for name, notion in all_decided.notions.items()
    )


def without_false_passes(used: Assessment, all_decided: Assessment) -> dict[str, NotionResult]:
    return used.notions | {
        name: used.notions[name].doubted(_HIDDEN)
        for name, notion in all_decided.notions.items()
        if (used.notions[name].verdict, notion.verdict) == ("within_tolerance", "disparity")
    }
