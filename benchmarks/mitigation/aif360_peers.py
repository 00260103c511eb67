"""AIF360's methods with their default settings, aimed at the notion of ours."""

import os
import sys
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd

from benchmarks.mitigation.cases import Outcome
from benchmarks.mitigation.peer_data import GROUP, SIDES, PeerData, timed_with_children
from forsetiml.analyses.experiment.split import Part
from forsetiml.schema import Floats


def _at_half(scores: Floats, seconds: float) -> Outcome:
    return Outcome((scores >= 0.5).astype(np.float64), scores, seconds)


def _as_outcome(predicted: Any, seconds: float) -> Outcome:
    scores = np.clip(np.nan_to_num(predicted.scores.ravel()), 0, 1)
    return Outcome(predicted.labels.ravel().astype(np.float64), scores, seconds)


def _in_processed(method: Any, data: PeerData, reads_group: bool = False) -> Outcome:
    train, test = (data.dataset(part, reads_group=reads_group) for part in (data.train, data.test))
    _, seconds = timed_with_children(lambda: method.fit(train))
    return _as_outcome(method.predict(test), seconds)


def _post_processed(method: Any, data: PeerData) -> Outcome:
    held, held_scores, test_scores = data.validated
    datasets = data.scored(held, held_scores)
    _, seconds = timed_with_children(lambda: method.fit(*datasets))
    return _as_outcome(method.predict(data.scored(data.test, test_scores)[1]), seconds)


def reweighing(data: PeerData) -> Outcome:
    from aif360.algorithms.preprocessing import Reweighing

    train = data.dataset(data.train)
    weighted, seconds = timed_with_children(lambda: Reweighing(**SIDES).fit_transform(train))
    learner = data.learner().fit(data.train.features, data.train.outcome, weighted.instance_weights)
    return _at_half(learner.predict_score(data.test.features), seconds)


def disparate_impact_remover(data: PeerData) -> Outcome:
    """It takes categories as one-hot numbers, and repairs the test rows among themselves."""
    from aif360.algorithms.preprocessing import DisparateImpactRemover

    remover = DisparateImpactRemover()
    train, test = (data.dataset(part, reads_group=True) for part in (data.train, data.test))
    repaired, seconds = timed_with_children(lambda: remover.fit_transform(train))
    learner = data.learner().fit(repaired.features[:, :-1], data.train.outcome)
    return _at_half(learner.predict_score(remover.fit_transform(test).features[:, :-1]), seconds)


def learning_fair_representations(data: PeerData) -> Outcome:
    from aif360.algorithms.preprocessing import LFR

    method, train = LFR(**SIDES, seed=data.seed), data.dataset(data.train)
    _, seconds = timed_with_children(lambda: method.fit(train))
    return _as_outcome(method.transform(data.dataset(data.test)), seconds)


def optimized_preprocessing(data: PeerData) -> Outcome:
    """On Adult alone, with the coarse columns and the distortion that AIF360 ships for it."""
    from aif360.algorithms.preprocessing.optim_preproc_helpers import distortion_functions
    from aif360.algorithms.preprocessing.optim_preproc_helpers.opt_tools import OptTools

    columns, label = ["Age (decade)", "Education Years"], "Income Binary"

    def coarse(part: Part) -> pd.DataFrame:
        features = part.features
        values = (features["age"].clip(upper=70) // 10 * 10, features["education-num"].clip(5, 13))
        rest = {GROUP: data.privileged(part), label: part.outcome}
        return pd.DataFrame(dict(zip(columns, values, strict=True)) | rest).astype(int)

    # Its OptimPreproc wrapper fails on pandas 3, so this draws from the solver's map directly.
    def solve() -> pd.DataFrame:
        tools = OptTools(df=coarse(data.train))
        tools.set_features(D=[GROUP], X=columns, Y=[label])
        tools.set_distortion(distortion_functions.get_distortion_adult, clist=[0.99, 1.99, 2.99])
        tools.dfJoint = tools.dfJoint.astype({"Frequency": float})
        tools.optimize(epsilon=0.05, dlist=[0.1, 0.05, 0], verbose=False)
        return pd.DataFrame(tools.dfP).clip(lower=0)

    def mapped(part: Part) -> pd.DataFrame:
        chances = mapping.loc[pd.MultiIndex.from_frame(coarse(part)[[GROUP, *columns, label]])]
        draws = np.random.default_rng(data.seed).random((len(chances), 1))
        ends = chances.to_numpy().cumsum(axis=1)
        return mapping.columns.take((ends < draws * ends[:, -1:]).sum(axis=1)).to_frame(index=False)

    mapping, seconds = timed_with_children(solve)
    train = mapped(data.train)
    learner = data.learner().fit(train[columns], train[label])
    # Its map reads the outcome, which new rows do not have, so test rows stay as they are.
    return _at_half(learner.predict_score(coarse(data.test)[columns]), seconds)


def adversarial_debiasing(data: PeerData) -> Outcome:
    import tensorflow.compat.v1 as tf
    from aif360.algorithms.inprocessing import AdversarialDebiasing

    tf.disable_eager_execution()
    one_thread = tf.ConfigProto(intra_op_parallelism_threads=1, inter_op_parallelism_threads=1)
    with tf.Graph().as_default(), tf.Session(config=one_thread) as session:
        method = AdversarialDebiasing(**SIDES, scope_name="peer", sess=session, seed=data.seed)
        return _in_processed(method, data)


def prejudice_remover(data: PeerData) -> Outcome:
    from aif360.algorithms.inprocessing import PrejudiceRemover

    # It starts `python` by name, which must be the one that has its libraries.
    with patch.dict(os.environ, PATH=str(Path(sys.executable).parent)):
        return _in_processed(PrejudiceRemover(), data, reads_group=True)


def gerryfair(data: PeerData) -> Outcome:
    from aif360.algorithms.inprocessing import GerryFairClassifier

    return _in_processed(GerryFairClassifier(), data, reads_group=True)


def meta_fair(data: PeerData) -> Outcome:
    from aif360.algorithms.inprocessing import MetaFairClassifier

    return _in_processed(MetaFairClassifier(type="sr", seed=data.seed), data)


def equalized_odds(data: PeerData) -> Outcome:
    from aif360.algorithms.postprocessing import EqOddsPostprocessing

    return _post_processed(EqOddsPostprocessing(**SIDES, seed=data.seed), data)


def calibrated_equalized_odds(data: PeerData) -> Outcome:
    from aif360.algorithms.postprocessing import CalibratedEqOddsPostprocessing

    method = CalibratedEqOddsPostprocessing(**SIDES, cost_constraint="fnr", seed=data.seed)
    return _post_processed(method, data)


def reject_option(data: PeerData) -> Outcome:
    from aif360.algorithms.postprocessing import RejectOptionClassification

    return _post_processed(RejectOptionClassification(**SIDES), data)


def deterministic_reranking(data: PeerData) -> Outcome:
    """A shortlist as long as the learner's own, in the groups' shares."""
    from aif360.algorithms.postprocessing import DeterministicReranking
    from aif360.datasets import RegressionDataset

    scores, privileged = data.validated[2], data.privileged(data.test)
    frame = pd.DataFrame({GROUP: privileged, "row": np.arange(len(scores)), "score": scores})
    ranked = RegressionDataset(frame, "score", [GROUP], [[1]])
    shares = [1 - privileged.mean(), privileged.mean()]
    method = DeterministicReranking(**SIDES)
    shortlist, seconds = timed_with_children(
        lambda: method.fit_predict(ranked, int((scores >= 0.5).sum()), shares, "Constrained")
    )
    rows = np.rint(shortlist.features[:, shortlist.feature_names.index("row")] * (len(scores) - 1))
    return Outcome(np.isin(np.arange(len(scores)), rows).astype(np.float64), scores, seconds)
