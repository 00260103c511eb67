"""Tables of any length that look like Adult."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv
from scipy.special import expit

from benchmarks.harness import DATA

ROLES = {
    "target": "income",
    "favorable": [">50K"],
    "sensitive": ["sex"],
    "static": ["age", "race", "native-country"],
    "score": "score",
    "favorable_score": "high",
}


def write_adult_like(path: Path, count: int) -> None:
    """Adult's rows drawn with replacement and blurred, so few repeat, with a score to audit."""
    adult = pd.read_csv(DATA / "adult.csv")
    adult = adult.astype(dict.fromkeys(adult.select_dtypes("str"), "category"))
    random = np.random.default_rng(0)
    rows = adult.iloc[random.integers(len(adult), size=count)].reset_index(drop=True)
    for name, reach in (("age", 2), ("hours-per-week", 3), ("fnlwgt", 5000)):
        rows[name] = (rows[name] + random.integers(-reach, reach + 1, count)).clip(lower=1)
    married = rows["marital-status"] == "Married-civ-spouse"
    merit = 0.35 * rows["education-num"] + 0.03 * rows["hours-per-week"] + 2.3 * married - 7.5
    rows["score"] = expit(merit + random.normal(0, 0.5, count)).round(4)
    plain = csv.WriteOptions(quoting_style="none")
    csv.write_csv(pa.Table.from_pandas(rows), path, plain)
