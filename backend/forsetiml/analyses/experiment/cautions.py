"""Where a mitigation did less than its name promises."""

from collections.abc import Iterator
from itertools import compress

from forsetiml.analyses.experiment.assembly import fitted_methods
from forsetiml.metrics.assessment import Assessment
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.glossary import GLOSSARY
from forsetiml.metrics.grouping import known_groups
from forsetiml.metrics.wording import listed, number
from forsetiml.mitigation.decider import Decider
from forsetiml.mitigation.method import Method


def cautions_about(decider: Decider, before: Assessment, after: Assessment) -> list[str]:
    methods = fitted_methods(decider).values()
    aims = dict.fromkeys(method.aim for method in methods)
    return [
        *(text for aim in aims for text in _gap_not_narrowed(aim, before, after)),
        *(text for method in methods for text in missed_limit(method, after)),
        *(text for method in methods for text in limits_of(method)),
    ]


def _gap_not_narrowed(notion: str, before: Assessment, after: Assessment) -> Iterator[str]:
    old, new = before.gap(notion).value, after.gap(notion).value
    if old is not None and new is not None and new >= old and new > 0:
        yield (
            "It did not narrow the gap that it aimed at: on the test rows the "
            f"{GLOSSARY[notion].title.lower()} gap is {number(new)}, against {number(old)} "
            "without it."
        )


def missed_limit(method: Method, tested: Assessment) -> Iterator[str]:
    if (limit := method.limit_) is None:
        return
    notion, test = GLOSSARY[method.aim].title.lower(), Estimate(value=None)
    what = "the share by which a group's loss exceeds the plain model's overall loss"
    if limit.measure == "gap":
        what, test = f"the {notion} gap", tested.gap(method.aim)
    elif limit.measure == "ratio":
        what, test = f"the lowest {notion} ratio", _lowest_ratio(tested, method.aim)
    if not (limit.missed or limit.missed_by(test.value)):
        return
    places = ((test.value, "the test rows"), (limit.validated, "validation rows"))
    found = " and ".join(
        f"{number(value)} on {rows}" for value, rows in places if value is not None
    )
    text = f"{method.title} missed its limit of {limit.bound:.3g}: {what} is {found}."
    kindest = test.high if limit.measure == "ratio" else test.low
    if not limit.missed and kindest is not None and not limit.missed_by(kindest):
        text += " Sampling noise in the test rows could explain that."
    yield text


def _lowest_ratio(tested: Assessment, notion: str) -> Estimate:
    result = tested.notions.get(notion)
    ratios = [result.score, result.complement] if result else []
    known = [ratio for ratio in ratios if ratio and ratio.value is not None]
    return min(known, key=lambda ratio: ratio.value or 0, default=Estimate(value=None))


def limits_of(method: Method) -> Iterator[str]:
    if isinstance(groups := method.chosen_.get("groups_left_unadjusted"), list):
        undefined_with = "too few training rows"
        if method.problem == "classification":
            undefined_with += ", or too few with one of the outcomes"
        known = known_groups(groups)
        for marked, reason in ((known, undefined_with), (~known, "their group is not known")):
            if names := list(compress(groups, marked)):
                yield f"{method.title} makes no adjustment for {listed(names)}: {reason}."
    if "model_kept" in method.chosen_:
        yield (
            f"{method.title} left the model as it was: on the training rows its gap was within "
            "the limit, or too small to tell from noise."
        )
    if sample := method.chosen_.get("rule_fitted_on"):
        yield f"{method.title} set its rule on {sample}. The model learned from them all."
    if method.traits.decides_batch:
        yield (
            f"{method.title} decides a whole file at once: a person's decision depends on who "
            "else is in it."
        )
