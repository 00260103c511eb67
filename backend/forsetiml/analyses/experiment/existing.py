"""The existing process as a baseline, around which a post-processor can set its rule."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from forsetiml.analyses.audit.cutoff import direction, settle_cutoff
from forsetiml.analyses.experiment.spec import EXISTING_MODEL
from forsetiml.errors import InputError
from forsetiml.mitigation.decider import Decider
from forsetiml.mitigation.method import Method
from forsetiml.mitigation.postprocessing.thresholds import ThresholdRule
from forsetiml.mitigation.rows import Rows, TrainingRows
from forsetiml.schema import Floats
from forsetiml.tables.cells import take
from forsetiml.tables.numerals import parse_numbers
from forsetiml.tables.roles.checks import resolve_names
from forsetiml.tables.roles.labels import find_label, read_labels
from forsetiml.tables.roles.notices import Notice
from forsetiml.tables.roles.preparation import prepare_outcome
from forsetiml.tables.roles.problem import Problem
from forsetiml.tables.roles.spec import Roles
from forsetiml.tables.spelling import listing
from forsetiml.tables.table import Table

_FEW = 500
"""Fewer distinct rows than this give too few random draws."""
_LEAST_SLOPE = 1e-3
_LEAST_CHANCE = 1e-9
_ABOUT_FEATURES = (
    "identifier",
    "date",
    "copy_of_group",
    "known_afterwards",
    "protected",
    "determines_outcome",
)


def prepare_existing(table: Table, roles: Roles) -> Problem:
    """The rows that the existing process decided, with its columns as the features."""
    if roles.score is None and roles.decision is None:
        raise InputError(
            "The existing process is a column of scores or of decisions, and none is named.",
            "score",
        )
    if roles.problem == "classification" and roles.decision:
        roles = roles.model_copy(update={"categorical": [*roles.categorical, roles.decision]})
    problem = prepare_outcome(table, roles, also=("decision", "score"))
    roles, scope = problem.roles, problem.scope
    own = {name: scope.table.values[name] for name in (roles.score, roles.decision) if name}
    if roles.problem == "classification" and roles.decision:
        own[roles.decision] = pd.Series(read_labels(scope.table, roles.decision).rows)
    read = take(pd.DataFrame(own), scope.positions.searchsorted(problem.positions))
    notices = [each for each in problem.notices if each.kind not in _ABOUT_FEATURES]
    others = [name for name in problem.feature_names if name not in roles.sensitive]
    drawn_from = others if problem.identifier is None and len(read.drop_duplicates()) < _FEW else []
    if drawn_from:
        message = (
            "No column identifies a person, and many share a score or decision. So a rule that "
            f"decides by chance draws from {listing(drawn_from)} too, and new rows need them."
        )
        notices.append(Notice(kind="person", column=next(iter(own)), message=message))
    return replace(
        problem,
        columns=pd.concat([problem.columns, read], axis=1),
        feature_names=[*own, *drawn_from],
        decisions=None,
        scores=None,
        notices=notices,
    )


class ExistingProcess(Decider):
    """Decides as the file's columns do.

    Rules and scores' metrics need chances, so other scores are put on that scale by a logistic
    curve, which keeps their order. A row without a score gets the outcome rate of its decision.
    """

    id = EXISTING_MODEL
    title = "Existing process"
    overfits = False

    roles: Roles | None = None
    """They name the columns, and say what is favorable in them."""
    score_cutoff: float | None = None
    """In the score's own units."""

    def _fit(self, train: TrainingRows) -> None:
        assert self.roles is not None
        named = self.roles.model_dump(include={"score", "decision"})
        found = resolve_names(Roles.model_construct(sensitive=[], **named), train.features.columns)
        self.roles_ = self.roles.model_copy(update=found.model_dump(include=set(named)))
        self.curve_: tuple[float, float] | None = None
        """The slope and offset that turn a score into log odds; None for probabilities."""
        if self.problem == "regression":
            return
        if self.roles_.score:
            self._fit_scores(train, train.features[self.roles_.score].to_numpy())
        if self.roles_.decision:
            self._fit_decisions(train, list(train.features[self.roles_.decision].cat.categories))

    def _fit_scores(self, train: TrainingRows, scores: Floats) -> None:
        from sklearn.linear_model import LogisticRegression

        scored = train.take(np.flatnonzero(~np.isnan(scores)))
        scores = scores[~np.isnan(scores)]
        if not len(scores) or np.ptp(scored.outcome) == 0:
            raise InputError("Too few training rows have an existing score.", "score")
        probabilities = not ((scores < 0) | (scores > 1)).any()
        if not probabilities:
            middle, unit = scores.mean(), direction(self.roles_) * (scores.std() or 1)
            standard = ((scores - middle) / unit)[:, None]
            weights = scored.weights / scored.weights.mean()
            curve = LogisticRegression(C=100).fit(standard, scored.outcome, sample_weight=weights)
            slope = max(curve.coef_[0, 0], _LEAST_SLOPE) / unit
            self.curve_ = (slope, curve.intercept_[0] - slope * middle)
        if not self.roles_.decision:
            cutoff = self.score_cutoff
            if cutoff is None:
                given = (scores, scored.outcome, scored.design)
                cutoff = settle_cutoff(self.roles_, *given, None, probabilities).value
            self.cutoff_ = float(self._chances(np.array([cutoff]))[0])

    def _fit_decisions(self, train: TrainingRows, labels: list[str]) -> None:
        numbers = dict(zip(parse_numbers(labels, ".").tolist(), labels, strict=True))
        self.favorable_ = [find_label(w, labels, numbers) for w in self.roles_.favorable_decision]
        decisions, design = self._decisions(train), train.design
        rates = design.by(decisions, 2).means(train.outcome)
        self.rates_ = np.nan_to_num(rates, nan=design.mean(train.outcome))
        scores = self.score_rows(train)
        rejected = design.quantiles(scores, 1 - design.mean(decisions))
        self.implied_cutoff_ = float(rejected + scores[scores > rejected].min(initial=1)) / 2

    def _chances(self, scores: Floats) -> Floats:
        if self.curve_:
            scores = expit(self.curve_[0] * scores + self.curve_[1])
        elif direction(self.roles_) < 0:
            scores = 1 - scores
        return np.asarray(np.clip(scores, _LEAST_CHANCE, 1 - _LEAST_CHANCE))

    def in_own_units(self, chance: float) -> float:
        """The existing score that stands for this chance."""
        if self.curve_:
            chance = float(np.clip(chance, _LEAST_CHANCE, 1 - _LEAST_CHANCE))
            return float((logit(chance) - self.curve_[1]) / self.curve_[0])
        return 1 - chance if self.roles_.score and direction(self.roles_) < 0 else chance

    def _decisions(self, rows: Rows) -> Floats:
        column = rows.features[self.roles_.decision]
        if column.isna().any():
            raise InputError(
                f"The existing process is the baseline, so every row needs one of its decisions. "
                f"In {self.roles_.decision!r}, {column.isna().sum():,} are blank or new.",
                "file",
            )
        return np.asarray(column.isin(self.favorable_), float)

    def score_rows(self, rows: Rows) -> Floats:
        roles = self.roles_
        if self.problem == "regression":
            return np.asarray(rows.features[roles.decision or roles.score], float)
        scores = np.full(len(rows), np.nan)
        if roles.score:
            scores = self._chances(rows.features[roles.score].to_numpy())
        if not roles.decision:
            return scores
        return np.where(np.isnan(scores), self.rates_[self._decisions(rows).astype(int)], scores)

    def decide_rows(self, rows: Rows) -> Floats:
        by_column = self.problem == "classification" and self.roles_.decision
        return self._decisions(rows) if by_column else super().decide_rows(rows)


def chosen_by(method: Method) -> dict[str, Any]:
    """What it picked, with any thresholds on the existing score in that score's own units."""
    model = getattr(method, "inner_", None)
    if not isinstance(model, ExistingProcess) or not isinstance(method, ThresholdRule):
        return method.chosen_
    return method.chosen_ | {
        f"threshold for {method.groups_[group]}": model.in_own_units(threshold)
        for group, threshold in method.thresholds_.items()
    }
