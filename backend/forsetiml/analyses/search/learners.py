"""The learners and parameter settings that a search tries, in order."""

from collections.abc import Iterator, Sequence
from itertools import chain, product

import numpy as np
from pydantic import JsonValue

from forsetiml.analyses.search.spec import Recipe
from forsetiml.models.registry import LEARNERS
from forsetiml.options import OWN_MODEL

Setting = tuple[str, dict[str, JsonValue]]

# Unlike settings first, so that a small budget covers large and small, smooth and rough tables.
_PORTFOLIO: list[Setting] = [
    ("xgboost", {"n_estimators": 200, "max_depth": 4, "learning_rate": 0.15}),
    ("logistic_regression", {}),
    ("linear_regression", {}),
    ("xgboost", {"n_estimators": 150, "max_depth": 2, "learning_rate": 0.1}),
    ("random_forest", {"n_estimators": 50, "max_features": 0.2}),
    ("decision_tree", {}),
    ("mlp", {}),
    ("svm", {}),
]

_GRIDS: dict[str, dict[str, list[JsonValue]]] = {
    "xgboost": {
        "n_estimators": [100, 200, 400],
        "max_depth": [3, 4, 6, 8],
        "learning_rate": [0.03, 0.1, 0.2],
        "reg_lambda": [1, 10],
    },
    "logistic_regression": {"penalty": [0.01, 0.1, 10, 100]},
    "linear_regression": {"penalty": [0.01, 0.1, 10, 100]},
    "random_forest": {"min_samples_leaf": [2, 5, 20], "max_features": [0.15, 0.3, 0.6]},
    "decision_tree": {"max_depth": [3, 5, 12], "min_samples_leaf": [5, 20, 50]},
    "svm": {"cost": [0.3, 1, 5], "kernel_width": [1, 2, 4]},
    "mlp": {"hidden_units": [32, 128], "penalty": [3, 10, 50]},
}


def learner_recipes(models: Sequence[str], seed: int) -> Iterator[Recipe]:
    """The first model's defaults, the portfolio, and then each grid in turn in a seeded order."""
    random = np.random.default_rng(seed)
    drawn = [
        (turn, position, setting)
        for position, model in enumerate(models)
        for turn, setting in enumerate(_shuffled_grid(model, random))
    ]
    seen: list[Recipe] = []
    for model, changes in chain(
        [(models[0], {})],
        ((model, {}) for model in models if model == OWN_MODEL),
        (setting for setting in _PORTFOLIO if setting[0] in models),
        (setting for *_, setting in sorted(drawn, key=lambda entry: entry[:2])),
    ):
        parameters = LEARNERS[model].checked_parameters(changes) if model in LEARNERS else {}
        recipe = Recipe(model=model, parameters=parameters)
        if recipe not in seen:
            seen.append(recipe)
            yield recipe


def _shuffled_grid(model: str, random: np.random.Generator) -> list[Setting]:
    grid = _GRIDS.get(model, {})
    points = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    return [(model, points[at]) for at in random.permutation(len(points))]
