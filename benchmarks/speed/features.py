"""What is asked of every table. Each interface has a method for each feature that it offers."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

GROUPS: dict[str, Any] = {"sensitive": ["group"]}
OUTCOME: dict[str, Any] = GROUPS | {"target": "status", "favorable": ["approved"]}
TRAINING: dict[str, Any] = OUTCOME | {"ignore": ["score", "salary", "applied"]}
_SCORE = {"score": "score", "favorable_score": "high", "ignore": ["salary"]}
SCORED: dict[str, Any] = OUTCOME | _SCORE
LEGITIMATE = ["x0", "x1", "x2", "c0", "c1"]
BREAKDOWNS: dict[str, Any] = {"within": ["c2"], "time": "applied", "every": "month"}
CUTOFF = 0.5
MITIGATIONS = ["reweighing", "fair_boosting"]
LEVERS = ["x0", "x1", "c0"]
REASONS = 3
STUDY: dict[str, Any] = {"folds": 3}
STUDY_MODEL = "xgboost"
SEARCH: dict[str, Any] = {"notion": "statistical_parity", "max_gap": 0.05, "budget": 6}
RECOURSE_ROWS = 20

FEATURES = {
    "upload": "Upload",
    "review": "Review",
    "audit": "Audit of a score",
    "break_down": "With segments, months and the adjusted gap",
    "report": "Its report",
    "pay": "Pay equity",
    "causal": "Causal analysis",
    "advise": "Advice",
    "experiment": "Experiment of three runs",
    "compare": "Comparing two runs",
    "predict": "Deciding every row, with reasons",
    "recourse": "Recourse",
    "inspect": "Map, neighbors and counterfactuals",
    "export": "ONNX export",
    "study": "Study",
    "search": "Search",
    "history": "History",
}
"""In an order in which each finds what it needs."""


@dataclass(frozen=True)
class Files:
    table: Path
    few_rows: Path
    folder: Path
    """For what the features write."""
