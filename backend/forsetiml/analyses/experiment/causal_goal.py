"""A run's decisions as a causal analysis sees them."""

import numpy as np
import pandas as pd

from forsetiml.analyses.experiment.split import Part, Split
from forsetiml.causal.adjustment import unaffected_columns
from forsetiml.causal.counterfactual import Decide, counterfactual_change
from forsetiml.causal.layout import lay_out, recorded_outcome
from forsetiml.causal.spec import CausalSpec
from forsetiml.causal.thinning import thin
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.grouping import SMALL_GROUP
from forsetiml.mitigation.decider import Decider
from forsetiml.mitigation.method import Method
from forsetiml.schema import Floats, Ints
from forsetiml.tables.roles.problem import Problem


def deciding(problem: Problem, decider: Decider) -> Decide:
    def decide(rows: pd.DataFrame, groups: np.ndarray, positions: Ints) -> Floats:
        changed = problem.features.iloc[positions].reset_index(drop=True)
        for name in changed.columns.intersection(rows.columns):
            changed[name] = rows[name]
        draws = Part(problem, positions).for_deciding(decider).draws
        return decider.decide_rows(decider.rows(changed, groups, draws))

    return decide


def counterfactual_fairness(
    split: Split, decider: Decider, decisions: Floats, graph: CausalSpec, seed: int
) -> Estimate:
    """Of the test rows in the two compared groups, as the causal analysis of a run finds it."""
    if isinstance(decider, Method) and decider.traits.decides_batch:
        return Estimate.undefined("It decides a whole batch at once, and so no row on its own.")
    problem, pair = split.problem, split.pair
    layout = lay_out(problem)
    fitted, judged = (
        thin(problem, layout, pair, values, positions, seed, only_pair=True).sample
        for values, positions in (
            (recorded_outcome(problem)[1], None),
            (decisions, split.test.rows),
        )
    )
    if fitted.fewest_people < SMALL_GROUP:
        return Estimate.undefined(
            f"A compared group has under {SMALL_GROUP} people, too few to learn its effects."
        )
    held, decide = unaffected_columns(problem, graph), deciding(problem, decider)
    return counterfactual_change(problem, layout, fitted, judged, pair, held, decide, seed)
