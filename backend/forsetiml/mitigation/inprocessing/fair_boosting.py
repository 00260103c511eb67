"""Boosted trees that are grown under a limit on the gap."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from pydantic import Field
from scipy.special import expit

from forsetiml.errors import InputError
from forsetiml.mitigation.cutoff import cutoff_approving, log_odds
from forsetiml.mitigation.groups import sampling_weights, unadjusted_note
from forsetiml.mitigation.inprocessing.inprocessor import InProcessor
from forsetiml.mitigation.inprocessing.rate_prices import RateLimit, RatePrices
from forsetiml.mitigation.inprocessing.refitting import cross_fitting_splits
from forsetiml.mitigation.limits import Limit
from forsetiml.mitigation.method import Traits
from forsetiml.mitigation.rows import Rows, TrainingRows
from forsetiml.mitigation.splitting import validation_split
from forsetiml.mitigation.tuning import MaxGap, evaluate_trial, gap_limit
from forsetiml.models.encoding import MAX_CATEGORIES
from forsetiml.models.fold_trees import FoldTrees
from forsetiml.models.gradient_boosting import XGBoost
from forsetiml.progress import report_progress
from forsetiml.schema import Floats, Ints

# The outcomes among which each notion compares the groups' rates. None stands for all rows.
_COMPARED: dict[str, tuple[int | None, ...]] = {
    "statistical_parity": (None,),
    "equal_opportunity": (1,),
    "predictive_equality": (0,),
    "equalized_odds": (0, 1),
}
_AMOUNT_LEVELS = np.linspace(0.1, 0.9, 9)
"""Predicted amounts are alike where the groups' rates above these quantiles are."""
_AMOUNT_SOFTNESS = 0.25
_AMOUNT_PRICE = 1.0
_DEPTH_FROM = {0: 2, 2000: 3, 15_000: 4, 60_000: 5}
_LEARNING_RATE = 0.25
_LEAF_PENALTY = 5.0
_TREE_NOISE = {"max_cat_threshold": 16, "colsample_bynode": 0.5}
_FIRST_ROUND = 20
"""Earlier rounds meet any limit by telling nobody apart."""
_PATIENCE = 40
_BRIER_SHARE = 0.25
"""Rounds are judged by their decisions, since the prices bend the scores on purpose."""
_EXCESS_COST = 2.0
"""In error. Closing a gap costs less, so a round within the limit wins."""


@dataclass(frozen=True)
class _Round:
    number: int
    cost: float
    scores: Floats
    """Of the validation rows, from the trees that did not see them."""
    cutoff: float | None
    ratio: float | None


class FairBoosting(InProcessor):
    """Grows boosted trees under a limit on the gap. The result is one plain XGBoost model, which
    decides without the group.

    After Cruz et al. 2023, "FairGBM: Gradient Boosting with Fairness Constraints". It needs the
    group only in training, but it still learns from whatever tracks the group: it closes a gap by
    changing how much such columns count, so ask whether each is one that you may use. Where
    little tracks the group, a tight limit costs much accuracy or is missed. Each tree descends

        loss(y, f) + price(group, y) * sigmoid(f - cutoff)

    After each round a group's price rises if its rate is above the band that the limit allows,
    and falls if it is below. For regression the rates are the shares above each decile of the
    predictions. Weights count in the loss and in the rates.

    So that the limit holds on new rows, it aims at nine tenths of it, less 1.28 standard errors of
    the gap. On a small table that can mean aiming at no gap at all, and a new sample can still
    miss a limit that is finer than its noise. A group whose rate has a standard error over 0.03
    may stray by the excess.

    Departures from the paper:

    - It also limits statistical parity, the impact ratio and the gap in predicted amounts.
    - The rates come from rows that the trees did not see, because trees meet any limit on rows
      that they have memorized. Two models, or three below 10,000 rows, each leave a fold of the
      people out, and the result is their mean. With a time column, one leaves out the latest
      quarter and the other learns from all rows.
    """

    id = "fair_boosting"
    title = "Fair boosting"
    traits = Traits(
        stage="in",
        exports=True,
        aims={"classification": tuple(_COMPARED), "regression": ("statistical_parity",)},
        uses_learner=False,
        keeps_monotone=True,
    )

    max_gap: MaxGap = None
    min_impact_ratio: Annotated[
        float | None,
        Field(
            gt=0,
            le=1,
            title="Lowest impact ratio",
            description="For statistical parity, a limit on the lowest group's approval rate over "
            "the highest's. Set alone, it takes the place of the largest gap.",
        ),
    ] = None
    approval_rate: Annotated[
        float | None,
        Field(
            gt=0,
            lt=1,
            title="Approval rate",
            description="The share of people to approve, in place of a cutoff.",
        ),
    ] = None
    tree_depth: Annotated[
        int | None,
        Field(
            ge=1,
            le=20,
            title="Tree depth",
            description="Empty sets it by the number of rows, from 2 to 5.",
        ),
    ] = None
    most_rounds: Annotated[
        int,
        Field(
            ge=_FIRST_ROUND,
            le=2000,
            title="Most rounds",
            description="It keeps the round that does best on validation rows.",
        ),
    ] = 150

    @property
    def most_categories(self) -> int:
        return MAX_CATEGORIES

    def check_parameters(self) -> None:
        super().check_parameters()
        for name in ("min_impact_ratio", "approval_rate"):
            if self.problem == "regression" and getattr(self, name) is not None:
                raise InputError(
                    f"{self.title}: {name} applies to decisions, not to amounts.",
                    field=f"parameters.{name}",
                )
        if self.min_impact_ratio is not None and self.aim != "statistical_parity":
            raise InputError(
                f"{self.title}: min_impact_ratio compares approval rates, so it needs the notion "
                f"'statistical_parity', not {self.aim!r}.",
                field="parameters.min_impact_ratio",
            )

    def _fit(self, train: TrainingRows) -> None:
        splits = self._splits(train)
        validation = train.take(np.concatenate([held for _, held in splits]))
        by_ratio = self.max_gap is None and self.min_impact_ratio is not None
        limit = RateLimit(
            None if by_ratio else gap_limit(self, train, self.max_gap), self.min_impact_ratio
        )
        compared = _COMPARED[self.aim] * (len(_AMOUNT_LEVELS) if self._regresses else 1)
        prices = [RatePrices(train, validation, outcome, limit) for outcome in compared]
        self.learner_ = self._learner(train)
        best = self._grow(train, splits, validation, prices)
        self.cutoff_ = best.cutoff
        if self.approval_rate is not None:
            # The folds' mean spreads less than each fold's own scores do.
            scores = self.score_rows(train)
            self.cutoff_ = cutoff_approving(scores, sampling_weights(train), self.approval_rate)
        if limit.max_gap is None:
            self.limit_ = Limit(self.min_impact_ratio or 1.0, best.ratio, "impact_ratio")
        else:
            decisions = (
                None if best.cutoff is None else np.asarray(best.scores >= best.cutoff, float)
            )
            trial = evaluate_trial(self, validation, best.scores, decisions)
            self.limit_ = Limit(limit.max_gap, trial.gap)
        self.chosen_ |= {"tree_depth": self.learner_.max_depth or 0, "rounds": best.number}
        self.chosen_ |= unadjusted_note(train, np.any([each.adjusted for each in prices], axis=0))

    def score_rows(self, rows: Rows) -> Floats:
        return self.learner_.predict_score(rows.inputs)

    def plain_learner(self) -> XGBoost:
        return self.learner_

    @property
    def _regresses(self) -> bool:
        return self.problem == "regression"

    def _splits(self, train: TrainingRows) -> list[tuple[Ints, Ints]]:
        """In the order of time the latest rows validate, and a second fold learns from them too."""
        if train.times is None:
            return cross_fitting_splits(self, train)
        everyone = np.arange(len(train))
        return [validation_split(train, self.random_state), (everyone, everyone[:0])]

    def _learner(self, train: TrainingRows) -> XGBoost:
        people = train.design.whole(len(train)).units[0]
        depth = max(depth for least, depth in _DEPTH_FROM.items() if people >= least)
        return XGBoost(
            problem=self.problem,
            random_state=self.random_state,
            monotone=self.monotone,
            max_depth=self.tree_depth or depth,
            learning_rate=_LEARNING_RATE,
            reg_lambda=_LEAF_PENALTY,
        )

    def _grow(
        self,
        train: TrainingRows,
        splits: list[tuple[Ints, Ints]],
        validation: TrainingRows,
        prices: list[RatePrices],
    ) -> _Round:
        """Fits `learner_`, and gives the round that it is cut to."""
        learner = self.learner_
        learner.learn_scales(train.features, train.outcome, train.weights)
        if learner.constant_ is not None:
            scores = learner.predict_score(validation.features)
            return _Round(0, 0.0, scores, self._cutoff(validation, scores), None)
        trees = FoldTrees(
            learner, train.features, train.outcome, train.weights, splits, _TREE_NOISE
        )
        rounds = self._rounds(trees, validation, prices)
        best = next(each for each in rounds if each.number == _FIRST_ROUND)
        for each in rounds:
            if each.cost < best.cost:
                best = each
            elif each.number >= best.number + _PATIENCE:
                break
        trees.finish(best.number)
        return best

    def _rounds(
        self, trees: FoldTrees, validation: TrainingRows, prices: list[RatePrices]
    ) -> Iterator[_Round]:
        scale = self.learner_.outcome_scale_
        outcome, weights = scale.apply(validation.outcome), validation.weights
        penalty = _Penalty([])
        for number in range(1, self.most_rounds + 1):
            report_progress(number / (self.most_rounds + 1), f"{self.title}: growing trees")
            margins = trees.grow(penalty)
            scores = margins if self._regresses else expit(margins)
            cutoff, spread = self._cutoff(validation, scores), float(margins.std())
            if cutoff is None:
                lines = validation.design.quantiles(margins, _AMOUNT_LEVELS)
                softness, worth = _AMOUNT_SOFTNESS * spread or 1.0, _AMOUNT_PRICE * spread
            else:
                lines, softness, worth = np.full(len(prices), log_odds(cutoff)), 1.0, 1.0
            priced = list(zip(prices, lines.tolist(), strict=True))
            excess = max(each.follow(margins >= line) for each, line in priced)
            penalty = _Penalty(
                [(worth * each.row_prices(), line) for each, line in priced if each.binding],
                softness,
            )
            losses = (scores - outcome) ** 2
            if cutoff is not None:
                losses = ((scores >= cutoff) != outcome) + _BRIER_SHARE * losses
            error = float(np.average(losses, weights=weights))
            rates = prices[0].rates
            ratio = float(rates.min() / rates.max()) if rates.any() else None
            yield _Round(
                number, error + _EXCESS_COST * excess, scale.restore(scores), cutoff, ratio
            )

    def _cutoff(self, validation: TrainingRows, scores: Floats) -> float | None:
        if self._regresses:
            return None
        if self.approval_rate is None:
            return self.cutoff_for(validation, scores)
        return cutoff_approving(scores, sampling_weights(validation), self.approval_rate)


@dataclass(frozen=True)
class _Penalty:
    """The gradient of the prices, which act on the rows whose margin is near a line."""

    priced: list[tuple[np.ndarray, float]]
    """Each row's price for passing a line, and that line."""
    softness: float = 1.0

    def __call__(self, margins: np.ndarray) -> Any:
        return sum(
            prices * (1 - np.tanh((margins - line) / (2 * self.softness)) ** 2)
            for prices, line in self.priced
        )
