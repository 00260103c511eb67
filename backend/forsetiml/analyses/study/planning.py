"""Checking a study before anything is trained."""

from collections.abc import Sequence

from forsetiml.analyses.experiment.assembly import build_decider, mitigation_id, numbered, run_title
from forsetiml.analyses.experiment.planning import Refusal, feasible_mitigations, plan_experiment
from forsetiml.analyses.experiment.spec import Mitigation, MitigationStep, RunSpec
from forsetiml.analyses.study.folds import Folds
from forsetiml.analyses.study.results import PlannedArm, StudyPlan
from forsetiml.analyses.study.spec import (
    ASK,
    BEST,
    CRITERIA,
    STANDARD_ARMS,
    Criterion,
    StudySpec,
)
from forsetiml.errors import InputError
from forsetiml.metrics.glossary import GLOSSARY
from forsetiml.mitigation.method import Method
from forsetiml.mitigation.registry import find_method
from forsetiml.models.registry import LEARNERS, find_learner


def spelled_out(spec: StudySpec) -> StudySpec:
    """Each installed learner once and with its defaults, so that a later version fits the same."""
    models = list(dict.fromkeys(spec.models))
    named = [(name, "parameters") for name in spec.parameters]
    named += [] if spec.baseline in (BEST, ASK) else [(spec.baseline, "baseline")]
    for name, field in named:
        if name not in models:
            raise InputError(
                f"{field}: {name!r} is not among the candidates: {', '.join(models)}.", field
            )
    parameters = {
        name: find_learner(name, "classification").checked_parameters(spec.parameters.get(name, {}))
        for name in models
    }
    for name, refusal in _unavailable(models).items():
        if name == spec.baseline or len(parameters) == 1:
            raise InputError(refusal.reason, "models")
        del parameters[name]
    return spec.model_copy(update={"models": list(parameters), "parameters": parameters})


def _unavailable(models: Sequence[str]) -> dict[str, Refusal]:
    return {
        name: Refusal(title=LEARNERS[name].title, reason=reason)
        for name in models
        if (reason := LEARNERS[name].unavailable())
    }


def refuse_to_ask(spec: StudySpec) -> None:
    if spec.baseline == ASK:
        raise InputError(
            f"Only the dashboard can pause for a choice. Name a learner, or {BEST!r}.", "baseline"
        )


def plan_study(folds: Folds, asked_models: Sequence[str] = ()) -> StudyPlan:
    """An added arm that cannot work is an error. A standard one is left out, with the reason.

    So is a learner or an arm that needs a missing extra.
    """
    spec, split = folds.spec, folds.split
    experiment = spec.experiment(spec.models[0], spec.cutoff)
    wanted = [Mitigation(steps=[step]) for _, step in STANDARD_ARMS]
    standard, refused = feasible_mitigations(split, experiment, wanted, skip_refused=True)
    added = []
    for arm in spec.added_arms:
        reasons = (find_method(step.method).unavailable() for step in arm.steps)
        if reason := next(filter(None, reasons), None):
            refused.append(Refusal(title=run_title(arm.steps), reason=reason))
        else:
            added += feasible_mitigations(split, experiment, [arm], skip_refused=False)[0]
    criteria = {step.method: criterion for criterion, step in STANDARD_ARMS}
    chains: list[list[MitigationStep]] = [[]]
    for mitigation in (*standard, *added):
        if mitigation.steps not in chains:
            chains.append(mitigation.steps)
    arms, tested = [], split.test.groups.categories
    titles = numbered([run_title(steps) for steps in chains])
    for number, steps in enumerate(chains):
        decider = build_decider(RunSpec(experiment=experiment, steps=steps))
        criterion = None
        if isinstance(decider, Method):
            is_standard = number <= len(standard)
            criterion = criteria[decider.id] if is_standard else _criterion_of(decider.aim)
        arms.append(
            PlannedArm(
                id=f"arm-{number}",
                title=titles[number],
                mitigation=mitigation_id(steps),
                steps=steps,
                criterion=criterion,
                needs_group_at_decision=decider.needs_group_at_decision or spec.roles.use_sensitive,
                randomizes=decider.randomizes,
            )
        )
    return StudyPlan(
        **dict(plan_experiment(split, experiment)),
        pair=split.pair,
        criteria=CRITERIA,
        arms=arms,
        refused=[*_unavailable(asked_models).values(), *refused],
        untested=[name for name in split.train.groups.categories if name not in tested],
    )


def _criterion_of(aim: str) -> Criterion | None:
    return next((name for name in CRITERIA if name == GLOSSARY[aim].goal), None)
