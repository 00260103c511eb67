"""Judging every row of a small table by a model that did not see it.

The test rows keep the run's own decisions, and each fold of the training rows is decided by the
whole method, refitted on the other folds. A rule that is tuned to a limit errs on one fold by what
it corrects on the others, so pooled folds sit at the limit even where the run's own model does not.
With the test rows decided by that model, the pooled value still misses its gap by just the
sampling error of all rows, which is what the intervals allow for.
"""

from dataclasses import replace

import numpy as np

from forsetiml.analyses.experiment.assembly import build_decider
from forsetiml.analyses.experiment.measures import chosen_measures
from forsetiml.analyses.experiment.predictions import Predictions
from forsetiml.analyses.experiment.results import AcrossFolds, Run
from forsetiml.analyses.experiment.spec import ExperimentSpec, RunSpec
from forsetiml.analyses.experiment.split import Part, Split
from forsetiml.metrics.observations import Observations
from forsetiml.metrics.transfer import Transfer
from forsetiml.mitigation.splitting import fold_splits
from forsetiml.progress import listening, report_progress

SMALL_TABLE = 10_000
_ROOM = 0.5
"""The share of the tolerance that a margin may take up, if a narrowed gap is to fit too."""


def needs_folds(split: Split, spec: ExperimentSpec, baseline: Run) -> bool:
    """Whether the test rows settle no verdict on the baseline, or could not on a mitigated run.

    The user's own test rows stand for other times or places than the rest, so they stand alone.
    """
    small = len(split.problem.positions) <= SMALL_TABLE
    if not (spec.across_folds and small) or spec.has_own_split or spec.roles.rules == 1:
        return False
    notion = baseline.notions.get(chosen_measures(spec, [baseline])[0])
    if notion is None or (spec.own_model and spec.own_model.stands):
        return False
    if notion.verdict != "disparity":
        return notion.verdict == "inconclusive"
    margin = (notion.gap.high or 0) - (notion.gap.value or 0)
    return margin > _ROOM * spec.tolerances.gap * notion.scale


def observe_all(split: Split, decided: Predictions) -> Observations:
    return _everyone(split).observe(decided.decisions, decided.scores)


def across_folds(
    split: Split, spec: RunSpec, tested: Predictions
) -> tuple[AcrossFolds, Predictions]:
    """With every row's outputs. `tested` are the run's own, of the test rows."""
    seed, test = spec.experiment.seed, split.test
    train = replace(split.train.for_training(seed), draws_checked=True)
    folds = fold_splits(train, seed)
    outputs, on_test = np.empty((2, len(split.problem.positions))), []
    outputs[:, test.rows] = tested.scores, tested.decisions
    for done, (kept, held) in enumerate(folds):
        report_progress(0.5 + done / len(folds) / 2, f"Refitting, fold {done + 1} of {len(folds)}")
        with listening(lambda *_: None):  # a method's own progress would restart with every fold
            decider = build_decider(spec).fit_rows(train.take(kept))
        fold = replace(split.train, rows=split.train.rows[held])
        outputs[:, fold.rows] = decider.scores_and_decisions(fold.for_deciding(decider))
        on_test.append(decider.scores_and_decisions(test.for_deciding(decider)))
    decided = Predictions(split.problem.positions, outputs[1], outputs[0])
    rows, (scores, decisions) = observe_all(split, decided), np.hstack(on_test)
    stand_ins = replace(
        rows.take(np.tile(test.rows, len(folds))),
        decisions=decisions,
        scores=None if rows.scores is None else scores,
    )
    transfer = Transfer(rows, rows.take(test.rows), stand_ins)
    assessment = transfer.assess(split.pair, spec.experiment.tolerances, seed)
    found = AcrossFolds(
        **dict(assessment),
        utility=transfer.utility(),
        rows=len(decided.positions),
        folds=len(folds),
        gap_reach=transfer.gap_reach(assessment.notions),
    )
    return found, decided


def _everyone(split: Split) -> Part:
    return Part(split.problem, np.arange(len(split.problem.positions)))
