"""Whether dropping rows changed how the decisions look.

Rejected applicants often have no outcome and no score, so the rows that remain can look even.
"""

from forsetiml.metrics.assessment import Assessment, NotionResult

_NOTABLE_SHIFT = 0.01
_HIDDEN = "The rows used are within tolerance, but with the dropped ones there is a disparity."


def differ(used: Assessment, all_decided: Assessment) -> bool:
    return any(
        notion.verdict != used.notions[name].verdict
        or abs((notion.gap.value or 0) - (used.notions[name].gap.value or 0)) > _NOTABLE_SHIFT
        for name, notion in all_decided.notions.items()
    )


def without_false_passes(used: Assessment, all_decided: Assessment) -> dict[str, NotionResult]:
    doubt = {"verdict": "inconclusive", "explanation": _HIDDEN}
    return used.notions | {
        name: used.notions[name].model_copy(update=doubt)
        for name, notion in all_decided.notions.items()
        if (used.notions[name].verdict, notion.verdict) == ("within_tolerance", "disparity")
    }
