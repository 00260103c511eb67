"""Rows with a decision, but without an outcome.

They are often the rejected applicants, so the rows that remain can look even.
"""

from collections.abc import Iterator
from dataclasses import replace

from forsetiml.analyses.audit.context import Context
from forsetiml.analyses.audit.part import Compared, Part
from forsetiml.analyses.audit.parts.groups import PAIR_CAPTIONS
from forsetiml.analyses.audit.parts.notions import notion_finding
from forsetiml.metrics import wording
from forsetiml.metrics.assessment import Assessment
from forsetiml.present.report import Finding

_NOTABLE_SHIFT = 0.01
_HIDDEN = "The rows used are within tolerance, but with the dropped ones there is a disparity."


def _measure(context: Context) -> Assessment | None:
    """Of all rows with a decision, where they tell another story than those used."""
    if (wider := context.decided) is context:
        return None
    everyone = context.assess(replace(wider.grouped.given, scores=None), wider.pair)
    used = context.assessment.notions
    differs = any(
        notion.verdict != used[name].verdict
        or abs((notion.gap.value or 0) - (used[name].gap.value or 0)) > _NOTABLE_SHIFT
        for name, notion in everyone.notions.items()
    )
    return everyone if differs else None


def _amend(_: Context, used: Assessment, everyone: Assessment) -> Assessment:
    """No notion passes that fails with the dropped rows."""
    doubted = {
        name: used.notions[name].doubted(_HIDDEN)
        for name, notion in everyone.notions.items()
        if (used.notions[name].verdict, notion.verdict) == ("within_tolerance", "disparity")
    }
    return used.model_copy(update={"notions": used.notions | doubted})


def _findings(audit: Compared, everyone: Assessment) -> Iterator[Finding]:
    scope = f"In all {wording.rows(sum(each.n for each in everyone.groups))} with a {audit.noun}: "
    of_all = audit.model_copy(update=dict(everyone))
    yield notion_finding(of_all, "statistical_parity", scope, "all_decided")


def _captions(audit: Compared, everyone: Assessment) -> dict[str, str]:
    of_all, captions = audit.model_copy(update=dict(everyone)), {}
    for metric, write in PAIR_CAPTIONS.items():
        used = audit.metrics.get(metric)
        if used and (value := of_all.metrics[metric].value) is not None:
            told = used.reason if used.value is None else write(audit, used.value)
            captions[metric] = f"{told} Counting the dropped rows too: {write(of_all, value)}"
    return captions


PART = Part("all_decided", "Dropped rows", _measure, _amend, findings=_findings, captions=_captions)
