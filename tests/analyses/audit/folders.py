"""Folders of parts, and a sample size that makes a few thousand rows too many to hold."""

import numpy as np
import pandas as pd
import pytest

from forsetiml.tables.folders import sample

SAMPLE_ROWS = 1500
DECIDED = {"sensitive": "sex", "decision": "approved", "favorable_decision": "yes"}
QUICK = {"scan": False, "proxies": False, "drivers": False}


@pytest.fixture
def small_sample(monkeypatch):
    monkeypatch.setattr(sample, "MOST_ROWS", SAMPLE_ROWS)


def loans(rows=5000, seed=0):
    rng = np.random.default_rng(seed)
    sex = rng.choice(["Female", "Male"], rows, p=[0.45, 0.55])
    score = 1 / (1 + np.exp(-rng.normal(0.5 * (sex == "Male"), 1)))
    seconds = rng.integers(120 * 86400, size=rows).astype("timedelta64[s]")
    return pd.DataFrame(
        {
            "sex": sex,
            "age": rng.uniform(18, 80, rows).round(3),
            "branch": rng.choice(["North", "South", "West"], rows),
            "income": rng.lognormal(10, 0.5, rows).round(2),
            "score": score,
            "approved": np.where(score + rng.normal(0, 0.1, rows) > 0.5, "yes", "no"),
            "repaid": (rng.random(rows) < score).astype(int),
            "applied": np.datetime64("2026-01-01") + seconds,
        }
    )


def cut(frame, parts):
    return [frame.iloc[rows] for rows in np.array_split(np.arange(len(frame)), parts)]


def write(folder, parts, ending="parquet", **options):
    folder.mkdir(parents=True, exist_ok=True)
    for number, part in enumerate(parts):
        save = part.to_parquet if ending == "parquet" else part.to_csv
        save(folder / f"part-{number}.{ending}", index=False, **options)
    return folder


def leaves(value, path=""):
    if not isinstance(value, dict | list):
        return {path: value}
    inner = value.items() if isinstance(value, dict) else enumerate(value)
    return {at: leaf for key, each in inner for at, leaf in leaves(each, f"{path}.{key}").items()}


def assert_same(found, whole, keys, but=()):
    """These keys of two audits, without the figures whose path holds a word of `but`."""
    own, true = (
        {
            path: value
            for path, value in leaves(each.model_dump(include=set(keys))).items()
            if not any(word in path for word in but)
        }
        for each in (found, whole)
    )
    assert true
    assert own == {
        at: pytest.approx(e, rel=1e-9) if type(e) is float else e for at, e in true.items()
    }
