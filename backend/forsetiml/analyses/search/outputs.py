"""A recipe's outputs on training rows that it was not fitted on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from forsetiml.analyses.experiment.assembly import build_decider
from forsetiml.analyses.experiment.split import Part, Split
from forsetiml.analyses.search.spec import Recipe, SearchSpec
from forsetiml.mitigation.cutoff import (
    DEFAULT_CUTOFF,
    choose_cutoff,
    cutoff_approving,
    log_odds,
    shifted,
)
from forsetiml.mitigation.decider import Decider
from forsetiml.mitigation.postprocessing.base import PostProcessor
from forsetiml.mitigation.registry import METHODS
from forsetiml.mitigation.rows import TrainingRows
from forsetiml.mitigation.splitting import fold_splits
from forsetiml.progress import listening, report_progress
from forsetiml.schema import Floats, Ints

_LEAST_CUTOFF = 1e-6
_BISECTIONS = 9
_WIDEST_SHIFT = 3.0
"""How far from the learner's own cutoff a rule's is looked for, in log odds."""
_RETRAIN_BEYOND = 0.02
"""A method that misses the approval rate by more is trained again, at a nearer cutoff."""


@dataclass(frozen=True)
class Outputs:
    """Of the validation rows."""

    recipe: Recipe
    """With the cutoff that these outputs were decided at."""
    scores: Floats
    decisions: Floats
    margins: Floats | None = None
    """Where cutoffs decide, by how much each row passes its own, in log odds."""
    fits: Sequence[Decider] = ()
    """One for each fold."""
    final: "Outputs | None" = None
    """For a rule, the outputs of the one that would be deployed, fitted on all these scores."""

    def shifted(self, shift: float) -> "Outputs":
        if self.margins is None:
            return self
        recipe = self.recipe.model_copy(update={"cutoff_shift": shift})
        return replace(self, recipe=recipe, decisions=(self.margins >= shift).astype(float))


def is_rule(recipe: Recipe) -> bool:
    return recipe.step is not None and METHODS[recipe.step.method].traits.stage == "post"


@dataclass(frozen=True)
class Folds:
    """The training rows in the folds that a post-processor also uses, so that it sees the same."""

    spec: SearchSpec
    split: Split

    @cached_property
    def training(self) -> TrainingRows:
        return self.split.train.for_training(self.spec.seed)

    @cached_property
    def _splits(self) -> list[tuple[Ints, Ints]]:
        return fold_splits(self.training, self.spec.seed)

    @cached_property
    def _held(self) -> Ints:
        """Where folds follow time, the earliest rows are only ever trained on."""
        return np.sort(np.concatenate([held for _, held in self._splits]))

    @cached_property
    def part(self) -> Part:
        """The validation rows."""
        return replace(self.split.train, rows=self.split.train.rows[self._held])

    @cached_property
    def rows(self) -> TrainingRows:
        """The validation rows as methods see them."""
        return self.training.take(self._held)

    @cached_property
    def places(self) -> list[Ints]:
        """Each fold's positions among the validation rows."""
        return [self._held.searchsorted(held) for _, held in self._splits]

    def outputs(self, recipe: Recipe, scores: Floats | None, rate: float | None) -> Outputs:
        """`scores` are the learner's own, for a rule. `rate` is the approval rate to hold."""
        if self.spec.on_existing:
            return self._on_existing(recipe, rate)
        if is_rule(recipe):
            assert scores is not None
            return self._of_rule(recipe, scores, rate)
        if recipe.step is None:
            return self._of_learner(recipe, rate)
        found = self._refitted(recipe)
        if rate is None or found.margins is None:
            return found
        if abs(self.approval_rate(found) - rate) > _RETRAIN_BEYOND:
            # A method closes its gap at the cutoff that it trains with, and less so far from it.
            found = self._refitted(_at(recipe, self._approving(found.scores, rate)))
        return found.shifted(self._shift_to(found, rate))

    def approval_rate(self, outputs: Outputs) -> float:
        return self.rows.design.mean(outputs.decisions)

    def _approving(self, values: Floats, rate: float) -> float:
        return cutoff_approving(values, self.rows.weights, rate)

    def _shift_to(self, outputs: Outputs, rate: float | None) -> float:
        if rate is None or outputs.margins is None:
            return 0.0
        return self._approving(outputs.margins, rate)

    def _of_learner(self, recipe: Recipe, rate: float | None) -> Outputs:
        # Chosen once on all training rows, for every fold and every method around this learner.
        chosen = build_decider(self.spec.run_spec(recipe)).choose_learner_parameters(self.training)
        recipe = recipe.model_copy(update={"parameters": recipe.parameters | chosen})
        if self.spec.roles.problem == "regression":
            return self._refitted(recipe)
        found = self._refitted(_at(recipe, DEFAULT_CUTOFF))
        if rate is not None:
            cutoff = self._approving(found.scores, rate)
        elif costs := self.spec.error_costs:
            cutoff = costs[0] / sum(costs)
        else:
            cutoff = choose_cutoff(found.scores, self.rows.outcome, self.rows.weights)
        recipe = _at(recipe, cutoff)
        decisions = np.greater_equal(found.scores, recipe.cutoff or 0).astype(float)
        return Outputs(recipe, found.scores, decisions, fits=found.fits)

    def _refitted(self, recipe: Recipe) -> Outputs:
        train = replace(self.training, features=self.training.features.drop(columns=recipe.without))
        fits = []
        for done, (kept, _) in enumerate(self._splits):
            report_progress(done / len(self._splits), f"Fold {done + 1} of {len(self._splits)}")
            with listening(lambda *_: None):  # a method's own progress would restart every fold
                fits.append(build_decider(self.spec.run_spec(recipe)).fit_rows(train.take(kept)))
        return self._decided(recipe, fits, self.places)

    def _of_rule(self, recipe: Recipe, scores: Floats, rate: float | None) -> Outputs:
        everyone = np.arange(len(scores))
        whole = [(everyone, everyone)]
        final = self._ruled(recipe, scores, whole)
        if rate is not None:
            assert recipe.cutoff is not None
            tried, shift, reach = [final], 0.0, _WIDEST_SHIFT
            for _ in range(_BISECTIONS):
                reach /= 2
                shift += reach if self.approval_rate(tried[-1]) > rate else -reach
                tried.append(self._ruled(_at(recipe, shifted(recipe.cutoff, shift)), scores, whole))
            final = min(tried, key=lambda one: abs(self.approval_rate(one) - rate))
        splits = [(np.delete(everyone, held), held) for held in self.places]
        return self._at_rate(self._ruled(final.recipe, scores, splits), final, rate)

    def _on_existing(self, recipe: Recipe, rate: float | None) -> Outputs:
        """Nothing is trained, so each rule is simply fitted as it would be deployed."""
        fitted = build_decider(self.spec.run_spec(recipe)).fit_rows(self.training)
        final = self._decided(recipe, [fitted], [np.arange(len(self.rows))])
        return self._at_rate(self._refitted(recipe), final, rate) if recipe.step else final

    def _at_rate(self, crossed: Outputs, final: Outputs, rate: float | None) -> Outputs:
        if rest := self._shift_to(final, rate):
            crossed, final = crossed.shifted(rest), final.shifted(rest)
        return replace(crossed, final=final)

    def _ruled(self, recipe: Recipe, scores: Floats, splits: list[tuple[Ints, Ints]]) -> Outputs:
        rules = []
        for kept, held in splits:
            rule = build_decider(self.spec.run_spec(recipe))
            assert isinstance(rule, PostProcessor)
            rows = self.rows.take(kept)
            rules.append(rule.fit_around_scores(rows, scores[kept], scores[held], recipe.cutoff))
        return self._decided(recipe, rules, [held for _, held in splits])

    def _decided(self, recipe: Recipe, fits: Sequence[Decider], places: list[Ints]) -> Outputs:
        scores, decisions, margins = np.full((3, len(self.rows)), np.nan)
        for fit, held in zip(fits, places, strict=True):
            rows = self.rows.take(held)
            rows = replace(rows, features=rows.features.drop(columns=recipe.without))
            scores[held], decisions[held] = fit.scores_and_decisions(rows)
            if (cutoffs := fit.cutoffs(rows)) is not None:
                margins[held] = log_odds(scores[held]) - log_odds(cutoffs)
        return Outputs(
            recipe, scores, decisions, None if np.isnan(margins).any() else margins, fits
        )


def _at(recipe: Recipe, cutoff: float) -> Recipe:
    usable = float(np.clip(cutoff, _LEAST_CUTOFF, 1 - _LEAST_CUTOFF))
    return recipe.model_copy(update={"cutoff": usable})
