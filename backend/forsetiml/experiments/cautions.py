"""Where a mitigation did less than its name promises."""

from collections.abc import Iterator

from forsetiml.experiments.assembly import fitted_methods
from forsetiml.metrics.assessment import Assessment
from forsetiml.metrics.glossary import GLOSSARY
from forsetiml.metrics.wording import listed, number
from forsetiml.mitigation.decider import Decider
from forsetiml.mitigation.method import Method


def cautions_about(decider: Decider, before: Assessment, after: Assessment) -> list[str]:
    methods = fitted_methods(decider).values()
    aims = dict.fromkeys(method.aim for method in methods)
    return [
        *(text for aim in aims for text in _gap_not_narrowed(aim, before, after)),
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


def limits_of(method: Method) -> Iterator[str]:
    if isinstance(groups := method.chosen_.get("groups_left_unadjusted"), list):
        lack = "too few training rows"
        if method.problem == "classification":
            lack += ", or too few with one of the outcomes"
        yield f"{method.title} makes no adjustment for {listed(groups)}: {lack}."
    if "model_kept" in method.chosen_:
        yield (
            f"{method.title} left the model as it was: on the training rows its gap was within "
            "the limit, or too small to tell from noise."
        )
    if widened := method.chosen_.get("gap_widened_to"):
        yield f"{method.title} could not meet its limit, and allowed a gap of {widened:.3f}."
    if sample := method.chosen_.get("rule_fitted_on"):
        yield f"{method.title} set its rule on {sample}. The model learned from them all."
    if method.traits.decides_batch:
        yield (
            f"{method.title} decides a whole file at once: a person's decision depends on who "
            "else is in it."
        )
