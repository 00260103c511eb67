"""Stands in for openml.org, below Fairlearn's loaders, with the types that scikit-learn gives."""

import numpy as np
import pandas as pd
from sklearn.utils import Bunch

ADULT, ACS_INCOME = 1590, 43141
CALIFORNIA, TEXAS = 6, 48


def replace_download(monkeypatch, download):
    for loader in ("_fetch_adult", "_fetch_acs_income"):
        monkeypatch.setattr(f"fairlearn.datasets.{loader}.fetch_openml", download)


def as_bunch(frame, target):
    return Bunch(data=frame.drop(columns=target), target=frame[target], frame=frame)


def census(rows=2000):
    """Invented people in the columns of ACS Income, all floats, with the income in dollars."""
    random = np.random.default_rng(0)
    ranges = {
        "AGEP": (17, 90),
        "COW": (1, 9),
        "SCHL": (1, 25),
        "MAR": (1, 6),
        "OCCP": (10, 60),
        "POBP": (1, 57),
        "RELP": (0, 18),
        "WKHP": (1, 99),
        "SEX": (1, 3),
        "RAC1P": (1, 10),
    }
    frame = pd.DataFrame({name: random.integers(*ends, rows) for name, ends in ranges.items()})
    frame["ST"] = random.choice([CALIFORNIA, TEXAS], rows)
    frame["PINCP"] = 10_000 * (random.integers(3, 10, rows) - frame["SEX"])
    return frame.astype(float)
