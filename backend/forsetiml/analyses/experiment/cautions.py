"""Where a mitigation did less than its name promises. Records hold the numbers, not these words."""

from collections.abc import Iterator, Mapping
from itertools import compress
from typing import Self

from forsetiml.analyses.experiment.assembly import fitted_methods
from forsetiml.metrics.assessment import Assessment
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.glossary import GLOSSARY
from forsetiml.metrics.grouping import known_groups
from forsetiml.metrics.wording import listed, number
from forsetiml.mitigation.decider import Decider
from forsetiml.mitigation.limits import Limit
from forsetiml.mitigation.method import Method
from forsetiml.present.report import Finding
from forsetiml.schema import ProblemKind, Result


class MethodLimit(Result):
    """The limit that a method worked to, and what it came to."""

    title: str
    notion: str
    limit: Limit
    tested: Estimate = Estimate(value=None)
    """The limited value on the test rows, where they show it."""

    def on(self, tested: Assessment) -> Self:
        if self.limit.measure == "gap":
            return self.model_copy(update={"tested": tested.gap(self.notion)})
        result = tested.notions.get(self.notion) if self.limit.is_floor else None
        ratios = [result.score, result.complement] if result else []
        ratios = ratios[:1] if self.limit.measure == "impact_ratio" else ratios
        known = [ratio for ratio in ratios if ratio and ratio.value is not None]
        lowest = min(known, key=lambda ratio: ratio.value or 0, default=self.tested)
        return self.model_copy(update={"tested": lowest})


def limits_of(decider: Decider) -> list[MethodLimit]:
    return [
        MethodLimit(title=method.title, notion=method.aim, limit=method.limit_)
        for method in fitted_methods(decider).values()
        if method.limit_
    ]


def caution(code: str, text: str, topic: str = "") -> Finding:
    return Finding(code=code, level="caution", topic=topic, text=text)


def gap_not_narrowed(notion: str, old: float | None, new: float | None) -> Iterator[Finding]:
    if old is not None and new is not None and new >= old and new > 0:
        text = (
            "It did not narrow the gap that it aimed at: on the test rows the "
            f"{GLOSSARY[notion].title.lower()} gap is {number(new)}, against {number(old)} "
            "without it."
        )
        yield caution("gap_not_narrowed", text, notion)


def missed_limit(kept: MethodLimit, rows: str = "the test rows") -> Iterator[Finding]:
    limit, test, notion = kept.limit, kept.tested, GLOSSARY[kept.notion].title.lower()
    if not (limit.missed or limit.missed_by(test.value)):
        return
    what = {
        "gap": f"the {notion} gap",
        "ratio": f"the lowest {notion} ratio",
        "impact_ratio": "the lowest impact ratio",
        "excess_loss": "the share by which a group's loss exceeds the plain model's overall loss",
    }[limit.measure]
    places = ((test.value, rows), (limit.validated, "validation rows"))
    found = " and ".join(
        f"{number(value)} on {place}" for value, place in places if value is not None
    )
    text = f"{kept.title} missed its limit of {limit.bound:.3g}: {what} is {found}."
    kindest = test.high if limit.is_floor else test.low
    if not limit.missed and kindest is not None and not limit.missed_by(kindest):
        text += " Sampling noise could explain that."
    yield caution("missed_limit", text, kept.notion)


def left_undone(
    method: type[Method], chosen: Mapping[str, object], problem: ProblemKind
) -> Iterator[Finding]:
    """`chosen` is what the fitted method picked for itself."""
    if isinstance(groups := chosen.get("groups_left_unadjusted"), list):
        too_few = "too few training rows"
        if problem == "classification":
            too_few += ", or too few with one of the outcomes"
        known = known_groups(groups)
        for marked, reason in ((known, too_few), (~known, "their group is not known")):
            if names := list(compress(groups, marked)):
                text = f"{method.title} makes no adjustment for {listed(names)}: {reason}."
                yield caution("groups_unadjusted", text)
    if "model_kept" in chosen:
        text = (
            f"{method.title} left the model as it was: on the training rows its gap was within "
            "the limit, or too small to tell from noise."
        )
        yield caution("model_kept", text)
    if sample := chosen.get("rule_fitted_on"):
        text = f"{method.title} set its rule on {sample}. The model learned from them all."
        yield caution("rule_on_sample", text)
    if method.traits.decides_batch:
        text = (
            f"{method.title} decides a whole file at once: a person's decision depends on who "
            "else is in it."
        )
        yield caution("decides_batch", text)
