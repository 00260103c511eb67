"""What to try next. A round depends on all earlier candidates, never on their order of arrival."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, islice

from forsetiml.analyses.experiment.spec import EXISTING_MODEL, MitigationStep
from forsetiml.analyses.search.candidates import ELIGIBLE, Candidate, eligible
from forsetiml.analyses.search.learners import learner_recipes
from forsetiml.analyses.search.naming import method_title
from forsetiml.analyses.search.outputs import is_rule
from forsetiml.analyses.search.planning import AllowedMethod, SearchPlan
from forsetiml.analyses.search.spec import Recipe
from forsetiml.analyses.search.validation import Proposal
from forsetiml.analyses.search.yardsticks import GapLimit
from forsetiml.mitigation.cutoff import DEFAULT_CUTOFF
from forsetiml.mitigation.registry import METHODS

_TIGHTER = (0.85, 0.7, 0.5, 0.25)
"""Shares of the gap aimed at."""
_LOOSER = (0.15, 0.35, 0.55, 0.75)
"""Shares of the way from the limit to the unmitigated gap; they draw the rest of the frontier."""
_RUNNERS_UP = 2
_BOOSTING = "fair_boosting"
_STRENGTHS = {"max_gap", "min_ratio"}

Idea = tuple[Recipe, Candidate | None]
"""A recipe, and the plain candidate that it builds on."""


def next_round(
    plan: SearchPlan, candidates: Sequence[Candidate], rounds_done: int
) -> tuple[list[Proposal], int]:
    """The next proposals, and the rounds done after them. No proposal means that it is over."""
    state = _State(plan, sorted(candidates, key=lambda one: one.number))
    for done, ideas in enumerate(_ROUNDS[rounds_done:], start=rounds_done + 1):
        if proposals := state.proposals(ideas(state)):
            return proposals, done
    return [], len(_ROUNDS)


@dataclass(frozen=True)
class _State:
    plan: SearchPlan
    candidates: list[Candidate]

    def share(self, parts: int) -> int:
        return max(self.plan.spec.budget // parts, 1)

    @cached_property
    def learners(self) -> list[Candidate]:
        """The plain candidates, the most accurate first; a failed one is of no use."""
        plain = [
            one
            for one in self.candidates
            if not (one.recipe.step or one.recipe.without or one.failure)
        ]
        return sorted(plain, key=lambda one: (one.standing not in ELIGIBLE, -(one.quality or 0)))

    @property
    def held_rate(self) -> float | None:
        holds = self.plan.existing or next(iter(self.candidates), None)
        return holds.approval_rate if holds and self.plan.spec.hold_approval_rate else None

    @property
    def limit(self) -> float:
        return GapLimit.of(self.plan.spec).allowed

    @property
    def aim(self) -> float:
        """The limit, less the margin that the confidence took for the baseline."""
        baseline = self.candidates[0]
        margin = baseline.held_disparity(self.plan.spec) - (baseline.disparity or 0.0)
        return max(self.limit - max(margin, 0.0), 0.0)

    def looser(self, shares: Sequence[float]) -> list[float]:
        room = (self.learners[0].disparity or 0.0) - self.limit
        return [self.limit + share * room for share in shares if room > 0]

    def _as_gap(self, disparity: float) -> float:
        """For a ratio, its gap once the groups have moved together around the approval rate."""
        if self.plan.spec.min_ratio is None:
            return disparity
        base = self.learners[0]
        rate, everyone = base.approval_rate or 0.0, sum(group.n for group in base.groups)
        behind = sum(group.n for group in base.groups if group.level < rate) / max(everyone, 1)
        return disparity * rate / (1 - behind * disparity)

    def idea(self, step: MitigationStep, disparity: float, base: Candidate | None = None) -> Idea:
        """The method, set to leave this much, around the best learner unless another is given."""
        base, gap = base or self.learners[0], self._as_gap(disparity)
        parameters = dict(step.parameters)
        if self.plan.spec.min_ratio and "min_impact_ratio" in parameters:
            parameters["min_impact_ratio"] = round(1 - disparity, 3)
        elif "max_gap" in parameters:
            parameters["max_gap"] = min(float(f"{gap:.3g}"), 1.0)
        elif "min_ratio" in parameters and (rate := base.approval_rate) and rate < 1:
            parameters["min_ratio"] = round(max(1 - gap / min(rate, 1 - rate), 0.01), 3)
        if sets_rate := self.held_rate is not None and "approval_rate" in parameters:
            parameters["approval_rate"] = self.held_rate
        recipe = base.recipe.model_copy(
            update={"step": step.model_copy(update={"parameters": parameters})}
        )
        # A cutoff that was matched to the base rate belongs to one model's scores.
        stated = self.held_rate is not None or self.plan.spec.error_costs
        if sets_rate or not (is_rule(recipe) or stated or recipe.cutoff == DEFAULT_CUTOFF):
            recipe = recipe.model_copy(update={"cutoff": None})
        return recipe, base

    def proposals(self, ideas: Iterable[Idea]) -> list[Proposal]:
        """The new ideas that the budget has room for, of which a third may retrain."""
        spec = self.plan.spec
        tried = [_without_cutoff(one.recipe) for one in self.candidates]
        proposals = []
        for recipe, base in ideas:
            if len(tried) == spec.budget:
                break
            spent = _retrains(recipe) and sum(map(_retrains, tried)) >= self.share(3)
            if not spent and _without_cutoff(recipe) not in tried:
                tried.append(_without_cutoff(recipe))
                proposals.append(
                    Proposal(
                        number=len(tried),
                        recipe=recipe,
                        scores_of=base.number if base and is_rule(recipe) else None,
                        approval_rate=self.held_rate,
                    )
                )
        return proposals


def _without_cutoff(recipe: Recipe) -> Recipe:
    return recipe.model_copy(update={"cutoff": None, "cutoff_shift": 0})


def _retrains(recipe: Recipe) -> bool:
    return recipe.step is not None and not is_rule(recipe)


def _stage(method: AllowedMethod) -> str:
    return METHODS[method.step.method].traits.stage


def _learners(state: _State, count: int) -> Iterator[Idea]:
    spec = state.plan.spec
    for recipe in islice(learner_recipes(spec.models, spec.seed), count):
        yield recipe, None


def _baseline(state: _State) -> Iterator[Idea]:
    if state.plan.spec.on_existing:
        return iter([(Recipe(model=EXISTING_MODEL, parameters={}), None)])
    return _learners(state, 1)


def _more_learners(state: _State) -> Iterator[Idea]:
    return islice(_learners(state, state.share(5) if state.plan.spec.retrains else 0), 1, None)


def _rules(state: _State) -> Iterator[Idea]:
    """Rules need only the best learner's scores, so they cost no training."""
    rules = [method for method in state.plan.methods if _stage(method) == "post"]
    for method in rules[: state.share(4)]:
        yield state.idea(method.step, state.aim)


def _fewer_features(state: _State) -> Iterator[Idea]:
    """The best learner without the likeliest feature, then more, then each other alone."""
    singles, base = state.candidates[0].droppable, state.learners[0]
    growing = list(accumulate(singles, lambda gone, more: [*gone, *more]))
    for names in [*growing, *singles[1:]][: state.plan.spec.budget // 7]:
        yield base.recipe.model_copy(update={"without": names}), base


def _boosting(state: _State) -> Iterator[Idea]:
    """The one method that trains a plain model under the limit, along its whole frontier."""
    looser = state.looser(_LOOSER[::2])
    disparities = [state.aim, *looser[:1], state.aim * _TIGHTER[2], *looser[1:]]
    for method in state.plan.methods:
        if method.step.method == _BOOSTING:
            yield from (state.idea(method.step, each) for each in disparities[: state.share(7)])


def _retraining(state: _State) -> Iterator[Idea]:
    """A rule that reads the group is hard to beat, so beside one a few light methods suffice."""
    methods = [
        method
        for method in state.plan.methods
        if _stage(method) != "post" and method.step.method != _BOOSTING
    ]
    count = state.share(8)
    if any(is_rule(one.recipe) and one.needs_group_at_decision for one in state.candidates):
        count = state.share(12)
        methods.sort(key=lambda one: (one.costly, bool(_STRENGTHS & one.step.parameters.keys())))
    for method in methods[:count]:
        yield state.idea(method.step, state.aim)


def _strengths(state: _State) -> Iterator[Idea]:
    """The most promising method at other strengths and on other learners, then all others."""
    ranked = sorted(
        eligible(state.candidates),
        key=lambda one: -one.merit(one.held_disparity(state.plan.spec) - state.limit),
    )
    steps = [one.recipe.step for one in ranked if one.recipe.step]
    families = {method_title(step): step for step in steps if _STRENGTHS & step.parameters.keys()}
    for step in families.values():
        tighter = [state.idea(step, state.aim * share) for share in _TIGHTER]
        yield from tighter[::2]
        if METHODS[step.method].traits.uses_learner:
            for base in state.learners[1 : 1 + _RUNNERS_UP]:
                yield from (state.idea(step, state.aim * share, base) for share in (1, _TIGHTER[0]))
        yield from tighter[1::2]
        yield from (state.idea(step, each) for each in state.looser(_LOOSER))
    for method in state.plan.methods:
        yield state.idea(method.step, state.aim)


_ROUNDS: tuple[Callable[[_State], Iterable[Idea]], ...] = (
    _baseline,
    _more_learners,
    _rules,
    _boosting,
    _fewer_features,
    _retraining,
    _strengths,
)
