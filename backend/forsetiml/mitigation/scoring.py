"""`forsetiml.scorer`: gaps and utility for scikit-learn's model selection."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import is_regressor
from sklearn.utils.metadata_routing import MetadataRequest, get_routing_for_object

from forsetiml.docstrings import documented
from forsetiml.errors import InputError
from forsetiml.metrics.design import Design
from forsetiml.metrics.gaps import notion_gap
from forsetiml.metrics.glossary import GLOSSARY
from forsetiml.metrics.observations import Observations
from forsetiml.metrics.utility import utility
from forsetiml.mitigation.inputs import ROUTING_HINT, checked_outcome, checked_weights, group_names
from forsetiml.schema import ProblemKind
from forsetiml.tables.spelling import require


@dataclass(frozen=True)
class Scorer:
    measure: str

    def get_metadata_routing(self) -> MetadataRequest:
        request = MetadataRequest(owner=repr(self))
        for name in ("sensitive_features", "sample_weight", "identifiers"):
            request.score.add_request(param=name, alias=True)
        return request

    def __call__(
        self,
        estimator: Any,
        X: Any,
        y: Any,
        sensitive_features: Any = None,
        sample_weight: Any = None,
        identifiers: Any = None,
    ) -> float:
        if sensitive_features is None:
            raise InputError(f"This scorer needs each row's group. {ROUTING_HINT}")
        observed = _observe(estimator, X, y, sensitive_features, sample_weight, identifiers)
        term = GLOSSARY[self.measure]
        if observed.kind not in term.problems:
            raise InputError(f"{term.title} does not serve {observed.kind}.")
        is_gap = term.kind == "notion"
        value = notion_gap(observed, term.id) if is_gap else utility(observed)[term.id].value
        if value is None:
            return np.nan
        return -value if is_gap or term.ideal == "lower" else value


@documented
def scorer(measure: str) -> Scorer:
    """A `scoring=` for a notion's gap or a utility metric, which hands the groups to `predict`.

    Higher is better, as scikit-learn expects, so gaps and errors are negated. What is undefined
    is NaN. It serves plain scikit-learn models too, and a routed `sample_weight` weights it. It
    needs `sklearn.set_config(enable_metadata_routing=True)`.

    Parameters
    ----------
    measure : str
        The id of a notion or of a utility metric.

    Returns
    -------
    Scorer
        It takes a fitted model, `X`, `y` and `sensitive_features`.

    Examples
    --------
    >>> import forsetiml
    >>> loans = forsetiml.fetch("lending")
    >>> X, y = loans.frame[["income"]], loans.frame["loan_status"] == "approved"
    >>> model = forsetiml.models.LogisticRegression().fit(X, y)
    >>> forsetiml.scorer("statistical_parity")(model, X, y, loans.frame["gender"]) < 0
    True
    """
    known = [term.id for term in GLOSSARY.values() if term.kind in ("notion", "utility")]
    return Scorer(require(measure, known, "notion or utility metric", "measure"))


def _observe(
    estimator: Any, X: Any, y: Any, sensitive_features: Any, sample_weight: Any, identifiers: Any
) -> Observations:
    given = {"sensitive_features": sensitive_features, "identifiers": identifiers}

    def output(method: str) -> np.ndarray:
        takes = get_routing_for_object(estimator).consumes(method, list(given))
        passed = {name: given[name] for name in takes if given[name] is not None}
        return np.asarray(getattr(estimator, method)(X, **passed))

    problem: ProblemKind = "regression" if is_regressor(estimator) else "classification"
    decisions = output("predict")
    if problem == "classification" and not np.isin(decisions, (0, 1)).all():
        raise InputError("The model must decide 1 for the favorable outcome, and otherwise 0.")
    weights = checked_weights(sample_weight, len(decisions))
    has_scores = problem == "classification" and hasattr(estimator, "predict_proba")
    return Observations(
        kind=problem,
        groups=group_names(sensitive_features, len(decisions)),
        outcome=checked_outcome(y, len(decisions), problem),
        decisions=np.ravel(decisions).astype(np.float64),
        scores=output("predict_proba")[:, 1].astype(np.float64) if has_scores else None,
        scores_are_probabilities=has_scores,
        design=Design(weights=weights if np.ptp(weights) else None),
    )
