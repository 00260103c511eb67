"""Whether similar people are treated alike, which joins the metrics."""

from collections.abc import Iterator

from forsetiml.analyses.audit.context import Context
from forsetiml.analyses.audit.part import Compared, Part
from forsetiml.individual.consistency import consistency
from forsetiml.metrics.assessment import Assessment
from forsetiml.metrics.wording import number, percent
from forsetiml.present.report import Finding


def _amend(context: Context, assessment: Assessment, _: Assessment) -> Assessment:
    if (alike := context.shared.memo.get("consistency")) is None:
        features, rows = context.features(), context.excerpt.grouped
        alike = consistency(features, rows.decisions, design=rows.design, seed=context.spec.seed)
        context.shared.memo["consistency"] = alike
    return assessment.model_copy(update={"metrics": assessment.metrics | {"consistency": alike}})


def _findings(audit: Compared, _: Assessment) -> Iterator[Finding]:
    if sampling := audit.notes.get("consistency"):
        yield Finding(code="sampled", topic="scan", text=sampling)


def _captions(audit: Compared, _: Assessment) -> dict[str, str]:
    if (alike := audit.metrics.get("consistency")) is None:
        return {}
    return {"consistency": str(alike.reason) if alike.value is None else _tell(audit, alike.value)}


def _tell(audit: Compared, value: float) -> str:
    noun = audit.noun
    if audit.is_regression:
        return (
            f"Similar people get similar {noun}s to a degree of {number(value)}; 1 would mean that "
            "each equals the mean of the five nearest."
        )
    return f"On average, {percent(value)} of the five people most like a person share their {noun}."


PART = Part(
    "consistency", "Comparing similar rows", amend=_amend, findings=_findings, captions=_captions
)
