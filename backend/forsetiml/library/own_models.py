"""`model=` as a scikit-learn estimator: settling how it reads the caller's rows."""

import pickle
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, is_classifier, is_regressor
from sklearn.exceptions import NotFittedError
from sklearn.utils import get_tags
from sklearn.utils.validation import check_is_fitted

from forsetiml.analyses.experiment.running import split_for
from forsetiml.analyses.experiment.spec import ExperimentSpec, TrainingSpec
from forsetiml.analyses.experiment.split import Part
from forsetiml.errors import InputError
from forsetiml.mitigation.cutoff import DEFAULT_CUTOFF
from forsetiml.mitigation.own_model import OwnModel, Spelling
from forsetiml.models.encoding import FeatureSchema
from forsetiml.options import OWN_MODEL
from forsetiml.tables.reading.sources import Source
from forsetiml.tables.roles.spec import Roles
from forsetiml.tables.spelling import listing
from forsetiml.tables.table import Table

S = TypeVar("S", bound=TrainingSpec)

_TRIED_ON = 1000
"""Rows, for the checks that run before any training."""


def with_own_model(spec: S, rows: Source, table: Table) -> S:
    """The spec with the caller's estimator ready to read this table, if they gave one."""
    if (estimator := spec.own_model) is None:
        return spec
    _check(estimator, spec)
    fitted = _is_fitted(estimator)
    names = list(map(str, getattr(estimator, "feature_names_in_", ()))) if fitted else []
    spec = spec.model_copy(update={"roles": _letting_in(names, spec.roles, table)})
    train = split_for(table, spec).train
    problem, features = train.problem, train.problem.features
    if lacking := [name for name in names if name not in features]:
        raise InputError(
            f"Your model reads {listing(lacking)}, which cannot be a feature: it is ignored, has "
            "another role, or holds dates.",
            field="model",
        )
    given = _callers_frame(rows, table).iloc[problem.positions].reset_index(drop=True)
    given = given[names or list(features.columns)]
    spellings = {str(name): Spelling.learn(features[name], given[name]) for name in given.columns}
    model = OwnModel(
        estimator=estimator,
        problem=spec.roles.problem,
        schema=FeatureSchema.learn(features),
        spellings=spellings,
    )
    random = np.random.default_rng(spec.seed)
    sample = replace(train, rows=random.permutation(train.rows)[:_TRIED_ON])
    if not fitted:
        model = replace(model, encodes=_needs_matrix(model, features, sample))
        return spec.model_copy(update={"own_model": model})
    model = _standing(replace(model, named=bool(names), stands=True), sample, given)
    changes: dict[str, Any] = {"own_model": model}
    if isinstance(spec, ExperimentSpec) and spec.model == OWN_MODEL and problem.labels:
        changes["cutoff"] = spec.cutoff or _own_cutoff(model)
    return spec.model_copy(update=changes)


def _check(estimator: Any, spec: TrainingSpec) -> None:
    name, regresses, reason = type(estimator).__name__, spec.roles.problem == "regression", None
    outputs = ("predict",) if regresses else ("predict_proba", "decision_function")
    if isinstance(estimator, type):
        reason = f"Pass a model, such as {estimator.__name__}(), and not its class."
    elif isinstance(estimator, BaseEstimator) and (
        is_classifier(estimator) if regresses else is_regressor(estimator)
    ):
        kind = "classifier" if regresses else "regressor"
        reason = f"{name} is a {kind}, and the problem is {spec.roles.problem}."
    elif not any(hasattr(estimator, output) for output in outputs):
        reason = f"{name} has no {' and no '.join(outputs)}, so it gives no scores."
    else:
        try:
            pickle.dumps(estimator)
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            reason = (
                f"{name} cannot be pickled, so a run could not keep it. Use named functions in "
                f"place of lambdas and local ones. ({error})"
            )
    if reason:
        raise InputError(reason, field="model")


def _is_fitted(estimator: Any) -> bool:
    try:
        check_is_fitted(estimator)
    except NotFittedError:
        return False
    except (AttributeError, TypeError) as error:
        raise InputError(
            f"{type(estimator).__name__} is no scikit-learn estimator. {error}", field="model"
        ) from None
    return True


def _letting_in(names: list[str], roles: Roles, table: Table) -> Roles:
    """A fitted model reads what it was fitted on, whatever the defaults would leave out."""
    if absent := [name for name in names if name not in table.cells]:
        raise InputError(f"Your model reads {listing(absent)}, which these rows lack.", "model")
    taken = roles.model_dump(include={"target", "score", "decision", "weight", "count"}).values()
    free = [name for name in names if name not in (*taken, *roles.ignore, *roles.sensitive)]
    return roles.model_copy(
        update={
            "keep": list(dict.fromkeys([*roles.keep, *free])),
            "use_sensitive": roles.use_sensitive or bool({*names} & {*roles.sensitive}),
        }
    )


def _callers_frame(rows: Source, table: Table) -> pd.DataFrame:
    """For a file, its columns as they were read."""
    if not isinstance(rows, pd.DataFrame) or rows.shape != table.values.shape:
        texts = table.values.select_dtypes("category").columns
        return table.values.astype(dict.fromkeys(texts, "str"))
    return rows.set_axis(table.values.columns, axis=1)


def _needs_matrix(model: OwnModel, features: pd.DataFrame, sample: Part) -> bool:
    """An estimator that can be fitted on the table as it is gets it so."""
    estimator = model.estimator
    prepares = any(hasattr(part, "steps") for part in (estimator, *estimator.get_params().values()))
    if not prepares:
        blanks = features.isna().any(axis=None) and not get_tags(estimator).input_tags.allow_nan
        return bool(blanks or model.schema.is_category.any())
    try:
        model.fitted_on(sample.features, sample.outcome, None)
    except InputError as refusal:
        try:
            replace(model, encodes=True).fitted_on(sample.features, sample.outcome, None)
        except InputError:
            raise refusal from None
        return True
    return False


def _standing(model: OwnModel, sample: Part, given: pd.DataFrame) -> OwnModel:
    """With its favorable classes, once it is shown to score our rows as it does the caller's."""
    estimator, features, outcome = model.estimator, sample.features, sample.outcome
    if (count := getattr(estimator, "n_features_in_", given.shape[1])) != given.shape[1]:
        raise InputError(
            f"Your model was fitted on {count} unnamed columns, and the features are these "
            f"{given.shape[1]}: {listing(list(given.columns))}. Fit it on a frame, or `ignore` and "
            "`keep` columns until they are its own.",
            field="model",
        )
    own = given.iloc[sample.rows]
    model.scores(features)
    ours, theirs = [
        np.ravel(estimator.predict(rows))
        for rows in (model.inputs(features), own if model.named else own.to_numpy())
    ]
    alike = np.isclose if model.problem == "regression" else np.equal
    if differing := int((~alike(ours, theirs)).sum()):
        raise InputError(
            f"Your model answers {differing} of {len(own)} rows otherwise once the table is read, "
            "as where a column has several words for a blank. Name them in `answer`, or put its "
            "outputs in a column and pass that as `score`.",
            field="model",
        )
    if model.problem == "classification":
        model = _oriented(model, sample).with_slope(features, outcome)
    return model


def _oriented(model: OwnModel, sample: Part) -> OwnModel:
    """Classes are matched by name. Two codes that name nothing are told apart by the outcomes."""
    classes = np.asarray(model.estimator.classes_).tolist()
    wanted = {_plain(value) for value in sample.problem.roles.favorable}
    named = tuple(at for at, one in enumerate(classes) if _plain(one) in wanted)
    options = [named] if named else [(1,), (0,)] if len(classes) == 2 else []
    for favorable in options:
        scores = (oriented := replace(model, favorable=favorable)).scores(sample.features)
        fit = np.cov(scores, sample.outcome)[0, 1]
        # A model without skill leans either way by chance.
        if fit >= -3 * bool(named) * scores.std() * sample.outcome.std() / np.sqrt(len(scores)):
            return oriented
    raise InputError(
        f"Your model's classes are {listing(list(map(str, classes)))}, and none of them both has "
        "the favorable value's name and scores the favorable rows higher. Fit it on the target "
        "as the table spells it.",
        field="model",
    )


def _plain(label: object) -> str:
    return str(label).strip().casefold().removesuffix(".0")


def _own_cutoff(model: OwnModel) -> float:
    """Where its own `predict` changes its answer."""
    for name in ("best_threshold_", "threshold"):
        own = getattr(model.estimator, name, None)
        if isinstance(own, float) and 0 < own < 1 and hasattr(model.estimator, "predict_proba"):
            return own if model.favorable == (1,) else 1 - own
    return DEFAULT_CUTOFF
