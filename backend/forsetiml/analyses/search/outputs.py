"""A recipe's outputs on training rows that it was not fitted on."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import expit, logit

from forsetiml.analyses.experiment.assembly import build_decider
from forsetiml.analyses.experiment.split import Split
from forsetiml.analyses.search.spec import Recipe, SearchSpec
from forsetiml.mitigation.cutoff import DEFAULT_CUTOFF, choose_cutoff
from forsetiml.mitigation.postprocessing.base import PostProcessor
from forsetiml.mitigation.registry import METHODS
from forsetiml.mitigation.rows import TrainingRows
from forsetiml.mitigation.splitting import covering_splits
from forsetiml.progress import listening, report_progress
from forsetiml.schema import Floats, Ints

_LEAST_CUTOFF = 1e-6
_BISECTIONS = 9
_WIDEST_SHIFT = 3.0
"""How far from the learner's own cutoff a rule's is looked for, in log odds."""


@dataclass(frozen=True)
class Outputs:
    recipe: Recipe
    """With the cutoff that these outputs were decided at."""
    scores: Floats
    decisions: Floats
    final: "Outputs | None" = None
    """For a rule, the outputs of the one that would be deployed, fitted on all these scores."""


def is_rule(recipe: Recipe) -> bool:
    return recipe.step is not None and METHODS[recipe.step.method].traits.stage == "post"


@dataclass(frozen=True)
class Folds:
    """The training rows in the folds that a post-processor also uses, so that it sees the same."""

    spec: SearchSpec
    split: Split

    @cached_property
    def rows(self) -> TrainingRows:
        return self.split.train.for_training(self.spec.seed)

    @cached_property
    def _splits(self) -> list[tuple[Ints, Ints]]:
        return covering_splits(self.rows, self.spec.seed)

    def outputs(self, recipe: Recipe, scores: Floats | None, rate: float | None) -> Outputs:
        """`scores` are the learner's own, for a rule. `rate` is the approval rate to hold."""
        if is_rule(recipe):
            assert scores is not None
            return self._of_rule(recipe, scores, rate)
        if recipe.step is None:
            return self._of_learner(recipe, rate)
        found = self._refitted(recipe)
        if rate is None:
            return found
        # A cutoff can change how a method trains, so the moved one is validated anew.
        return self._refitted(_at(recipe, self._cutoff_approving(found.scores, rate)))

    def approval_rate(self, outputs: Outputs) -> float:
        return self.rows.design.mean(outputs.decisions)

    def _cutoff_approving(self, scores: Floats, rate: float) -> float:
        """Midway between the last score that is rejected and the first that is approved."""
        rejected = self.rows.design.quantiles(scores, 1 - rate)
        approved = scores[scores > rejected].min(initial=1)
        return float(rejected + approved) / 2

    def _of_learner(self, recipe: Recipe, rate: float | None) -> Outputs:
        if self.spec.roles.problem == "regression":
            return self._refitted(recipe)
        scores = self._refitted(_at(recipe, DEFAULT_CUTOFF)).scores
        if rate is None:
            cutoff = choose_cutoff(scores, self.rows.outcome, self.rows.weights)
        else:
            cutoff = self._cutoff_approving(scores, rate)
        recipe = _at(recipe, cutoff)
        return Outputs(recipe, scores, np.greater_equal(scores, recipe.cutoff or 0).astype(float))

    def _refitted(self, recipe: Recipe) -> Outputs:
        found = np.empty((2, len(self.rows)))
        for done, (kept, held) in enumerate(self._splits):
            report_progress(done / len(self._splits), f"Fold {done + 1} of {len(self._splits)}")
            with listening(lambda *_: None):  # a method's own progress would restart every fold
                decider = build_decider(self.spec.run_spec(recipe)).fit_rows(self.rows.take(kept))
            found[:, held] = decider.scores_and_decisions(self.rows.take(held))
        return Outputs(recipe, found[0], found[1])

    def _of_rule(self, recipe: Recipe, scores: Floats, rate: float | None) -> Outputs:
        everyone = [(np.arange(len(scores)),) * 2]
        final = self._ruled(recipe, scores, everyone)
        if rate is not None:
            assert recipe.cutoff is not None
            tried = [final]
            middle, reach = logit(recipe.cutoff), _WIDEST_SHIFT
            for _ in range(_BISECTIONS):
                reach /= 2
                middle += reach if self.approval_rate(tried[-1]) > rate else -reach
                tried.append(self._ruled(_at(recipe, expit(middle)), scores, everyone))
            final = min(tried, key=lambda one: abs(self.approval_rate(one) - rate))
        return replace(self._ruled(final.recipe, scores, self._splits), final=final)

    def _ruled(self, recipe: Recipe, scores: Floats, splits: list[Any]) -> Outputs:
        found = np.empty((2, len(scores)))
        for kept, held in splits:
            rule = build_decider(self.spec.run_spec(recipe))
            assert isinstance(rule, PostProcessor)
            rule.fit_around_scores(self.rows.take(kept), scores[kept], scores[held], recipe.cutoff)
            found[:, held] = rule.scores_and_decisions(self.rows.take(held))
        return Outputs(recipe, found[0], found[1])


def _at(recipe: Recipe, cutoff: float) -> Recipe:
    usable = float(np.clip(cutoff, _LEAST_CUTOFF, 1 - _LEAST_CUTOFF))
    return recipe.model_copy(update={"cutoff": usable})
