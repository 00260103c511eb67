"""Invented applicants, in the shapes that make a fairness tool slow."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv
from scipy.special import expit

ROWS = 20_000
_TELLING_COLUMNS = 10
_WORDS = ["called", "asked", "moved", "paid", "late", "early", "twice", "about", "rent", "wages"]


def applicants(
    rows: int, numbers: int = 6, categories: int = 3, groups: int = 2, decimals: int | None = 2
) -> pd.DataFrame:
    """Columns `x0`, `x1`... and `c0`, `c1`..., the first ten of which bear on the outcome."""
    random = np.random.default_rng(0)
    group = random.integers(groups, size=rows)
    behind = group % 2 == 1
    amounts = random.normal(size=(rows, numbers))
    amounts[:, 0] -= 0.5 * behind
    codes = random.integers(12, size=(rows, categories))
    codes[:, 0] = np.where(behind & (random.random(rows) < 0.2), 0, codes[:, 0])
    parts = np.hstack([amounts[:, :_TELLING_COLUMNS], codes[:, :_TELLING_COLUMNS] / 5.5 - 1])
    merit = 2 * parts.sum(axis=1) / np.sqrt(parts.shape[1]) - 0.4 * behind
    names = ["Male", "Female"] if groups == 2 else [f"unit {each}" for each in range(groups)]
    kinds = [f"kind {each}" for each in range(12)]
    frame = pd.DataFrame(
        {
            "group": pd.Categorical.from_codes(group, pd.Index(names)),
            "status": np.where(random.random(rows) < expit(merit), "approved", "refused"),
            "score": expit(merit + random.normal(0, 0.5, rows)),
            "salary": np.exp(10.8 + 0.1 * merit + random.normal(0, 0.1, rows)),
            "applied": np.datetime64("2025-01-01") + random.integers(730, size=rows),
            **{f"x{at}": column for at, column in enumerate(amounts.T)},
            **{
                f"c{at}": pd.Categorical.from_codes(column, pd.Index(kinds))
                for at, column in enumerate(codes.T)
            },
        }
    )
    frame["applied"] = frame["applied"].dt.date
    return frame if decimals is None else frame.round(decimals)


def with_postal_codes(frame: pd.DataFrame, count: int) -> pd.DataFrame:
    codes = np.random.default_rng(1).integers(count, size=len(frame))
    return frame.assign(postal_code=[f"{code:05}" for code in codes])


def with_free_text(frame: pd.DataFrame) -> pd.DataFrame:
    words = np.random.default_rng(1).choice(_WORDS, size=(len(frame), 20))
    notes = [" ".join(note) for note in words.tolist()]
    return frame.assign(notes=notes, applicant_id=[f"A-{row:08}" for row in frame.index])


SHAPES: dict[str, Callable[[], pd.DataFrame]] = {
    "Small": lambda: applicants(200),
    "Large": lambda: applicants(10 * ROWS),
    "Wide": lambda: applicants(5000, numbers=300),
    "Categorical": lambda: applicants(5000, categories=100),
    "Many groups": lambda: applicants(ROWS, groups=200),
    "Postal codes": lambda: with_postal_codes(applicants(ROWS), 5000),
    "Free text": lambda: with_free_text(applicants(ROWS)),
    "Unrounded": lambda: applicants(ROWS, decimals=None),
}
WARM_UP = "Warm-up"


def table_of(shape: str) -> pd.DataFrame:
    """The warm-up is no table that is timed, since the server keeps results by content."""
    return applicants(300) if shape == WARM_UP else SHAPES[shape]()


def write_csv(frame: pd.DataFrame, path: Path) -> Path:
    plain = csv.WriteOptions(quoting_style="none")
    csv.write_csv(pa.Table.from_pandas(frame, preserve_index=False), path, plain)
    return path
