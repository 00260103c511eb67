"""What a learner and a method share as scikit-learn estimators: the columns that they read."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.exceptions import NotFittedError

from forsetiml.errors import InputError
from forsetiml.models.configurable import Configurable
from forsetiml.models.encoding import FeatureSchema
from forsetiml.models.inputs import column_names, feature_frame


class TableEstimator(Configurable):
    @classmethod
    def _example(cls, package: str, fit: str = "", predict: str = "") -> str:
        """On the lending sample. `fit` and `predict` are further arguments of those calls."""
        classifies = cls.problem == "classification"
        y = 'loans["loan_status"] == "approved"' if classifies else 'loans["loan_amount"]'
        lines = [
            "import forsetiml",
            f"from forsetiml.{package} import {cls.__name__}",
            'loans = forsetiml.fetch("lending").frame',
            f'X, y = loans[["income", "credit_score", "purpose"]], {y}',
            f"model = {cls.__name__}().fit(X, y{fit})",
            f"model.predict(X{predict}).shape",
        ]
        return "".join(f">>> {line}\n" for line in lines) + "(4000,)"

    def _set_schema(self, schema: FeatureSchema) -> None:
        self.schema_ = schema

    @property
    def n_features_in_(self) -> int:
        return len(self.schema_.categories)

    @property
    def feature_names_in_(self) -> np.ndarray:
        if self._reads_by_position:
            raise AttributeError("The columns had no names.")
        return np.array(list(self.schema_.categories), dtype=object)

    @property
    def _reads_by_position(self) -> bool:
        return list(self.schema_.categories) == list(map(str, range(self.n_features_in_)))

    def _read(self, X: Any) -> pd.DataFrame:
        """New rows as the training rows defined them. Named columns are matched by name."""
        if not hasattr(self, "schema_"):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")
        frame = feature_frame(X)
        if column_names(X) is None and frame.shape[1] != self.n_features_in_:
            raise InputError(
                f"X has {frame.shape[1]} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input."
            )
        return self.schema_.conform(frame)
