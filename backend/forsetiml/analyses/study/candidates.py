"""Cross-validating the learners, and choosing the baseline without the test rows."""

from collections.abc import Mapping
from typing import Any

from forsetiml.analyses.experiment.assembly import build_decider
from forsetiml.analyses.experiment.spec import RunSpec
from forsetiml.analyses.study.folds import Folds
from forsetiml.analyses.study.results import StudyCandidate
from forsetiml.analyses.study.spec import BEST
from forsetiml.metrics.utility import utility
from forsetiml.mitigation.cutoff import DEFAULT_CUTOFF, choose_cutoff
from forsetiml.models.registry import LEARNERS
from forsetiml.schema import Floats

_TIE_DECIMALS = 3


def fit_candidate(folds: Folds, model: str, fold: int) -> tuple[Floats, Floats, dict[str, Any]]:
    """One fold's scores of its held-out rows and of the test rows, and its learner's choices."""
    kept, held = folds.positions[fold]
    # Any fixed cutoff saves a validation fit; the real one is chosen on all held-out scores.
    decider = build_decider(RunSpec(experiment=folds.spec.experiment(model, DEFAULT_CUTOFF)))
    decider.fit_rows(folds.train.take(kept))
    held_scores = decider.score_rows(folds.train.take(held))
    test_scores = decider.score_rows(folds.split.test.for_deciding(decider))
    return held_scores, test_scores, decider.learner_choices_


def compare_candidates(folds: Folds, held_out: Mapping[str, list[Floats]]) -> list[StudyCandidate]:
    """Best first: by balanced accuracy to three decimals, then by macro F1."""
    candidates = []
    for model, parts in held_out.items():
        scores, train = folds.joined(parts), folds.train
        cutoff = folds.spec.cutoff or choose_cutoff(scores, train.outcome, train.weights)
        observed = folds.split.train.observe((scores >= cutoff).astype(float), scores)
        candidates.append(
            StudyCandidate(
                model=model, title=LEARNERS[model].title, utility=utility(observed), cutoff=cutoff
            )
        )
    return sorted(candidates, key=merit, reverse=True)


def merit(candidate: StudyCandidate) -> tuple[float, float]:
    balanced, f1 = (
        candidate.utility[name].value or 0 for name in ("balanced_accuracy", "f1_macro")
    )
    return round(balanced, _TIE_DECIMALS), f1


def pick_baseline(wanted: str, candidates: list[StudyCandidate]) -> str | None:
    """None where the user has yet to choose, or chose a learner that was left out."""
    if wanted == BEST:
        return candidates[0].model
    return next((each.model for each in candidates if each.model == wanted), None)
