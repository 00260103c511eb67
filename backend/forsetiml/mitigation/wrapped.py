"""Fitting a caller's own scikit-learn estimator, or saying why it cannot serve."""

import inspect
from typing import Any

import pandas as pd
import sklearn
from sklearn.base import BaseEstimator, is_classifier
from sklearn.frozen import FrozenEstimator
from sklearn.utils.metadata_routing import get_routing_for_object

from forsetiml.errors import InputError
from forsetiml.schema import Floats, ProblemKind


def _last_step(estimator: Any) -> tuple[str, Any]:
    """The model that ends a pipeline, and the prefix by which a fit parameter reaches it."""
    prefix = ""
    while steps := getattr(estimator, "__dict__", {}).get("steps"):
        name, estimator = steps[-1]
        prefix += f"{name}__"
    return prefix, estimator


def _name(estimator: Any) -> str:
    return type(_last_step(estimator)[1]).__name__


def is_frozen(estimator: Any) -> bool:
    model = _last_step(estimator)[1]
    return isinstance(model, FrozenEstimator) or getattr(model, "frozen", False) is True


def check_estimator(estimator: Any, problem: ProblemKind) -> None:
    """Refuse what is no model of this problem."""
    name, reason = _name(estimator), None
    if isinstance(estimator, type) or not hasattr(estimator, "fit"):
        reason = f"estimator must be a model, such as LogisticRegression(), not {estimator!r}."
    elif problem == "regression":
        if isinstance(estimator, BaseEstimator) and is_classifier(estimator):
            reason = f"{name} is a classifier, and the problem is regression."
    elif not hasattr(estimator, "predict_proba"):
        reason = (
            f"{name} has no predict_proba, and decisions are made from probabilities. Wrap a "
            "classifier in scikit-learn's CalibratedClassifierCV; for an amount, set "
            "problem='regression'."
        )
    elif is_frozen(estimator) and list(getattr(estimator, "classes_", (0, 1))) != [0, 1]:
        reason = "A frozen model's classes must be 0 and 1, where 1 is the favorable outcome."
    if reason:
        raise InputError(reason, field="estimator")


def fit_estimator(
    estimator: Any, features: pd.DataFrame, outcome: Floats, weights: Floats | None
) -> Any:
    routed = sklearn.get_config()["enable_metadata_routing"]
    weighted = {}
    if weights is not None and not is_frozen(estimator):
        routed = routed and bool(
            get_routing_for_object(estimator).consumes("fit", ["sample_weight"])
        )
        weighted = {"sample_weight" if routed else _weight_parameter(estimator): weights}
    try:
        with sklearn.config_context(enable_metadata_routing=routed):
            estimator.fit(features, outcome, **weighted)
    except (TypeError, ValueError) as error:
        raise InputError(
            f"{_name(estimator)} could not be fitted on these rows: {error}", field="estimator"
        ) from error
    return estimator


def _weight_parameter(estimator: Any) -> str:
    prefix, model = _last_step(estimator)
    parameters = inspect.signature(model.fit).parameters
    if "sample_weight" in parameters:
        return f"{prefix}sample_weight"
    if any(each.kind is each.VAR_KEYWORD for each in parameters.values()):
        # A search hands its fit parameters on to the model that it tunes.
        tuned = getattr(model, "estimator", None)
        return prefix + ("sample_weight" if tuned is None else _weight_parameter(tuned))
    raise InputError(
        f"The fit of {_name(model)} takes no sample_weight, and here the rows are weighted, by "
        "you or by the method. Choose a model that takes weights.",
        field="estimator",
    )
