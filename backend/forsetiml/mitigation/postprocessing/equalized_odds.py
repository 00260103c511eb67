import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from forsetiml.metrics.confusion import tally
from forsetiml.mitigation.method import Traits
from forsetiml.mitigation.postprocessing.base import Scored
from forsetiml.mitigation.postprocessing.decision_rule import PricedRule
from forsetiml.schema import Floats


class EqualizedOdds(PricedRule):
    """Reverses some decisions at random, so that every group has the same two error rates.

    Hardt et al. 2016, the derived predictor. A linear program finds p[a, d], the chance of a
    favorable decision in group a where the model decided d, of least expected cost such that
    sum_d p[a, d] P(D = d | Y = y, A = a) is the same in every group, for y = 0 and y = 1.
    """

    id = "equalized_odds"
    title = "Equalized odds"
    traits = Traits(
        stage="post",
        aims={"classification": ("equalized_odds",)},
        needs_group_at_decision=True,
        randomizes=True,
    )

    def chances(self, group: int, scores: Floats, decisions: Floats) -> Floats:
        return np.asarray(self.chances_[group][decisions.astype(np.int64)])

    def _fit_priced(self, scored: Scored, price: float) -> None:
        train = scored.rows
        count = len(train.group_names)
        tables = tally(train.groups, count, train.outcome, scored.decisions, train.weights)
        tables = tables[list(scored.members)]
        costs = (price * tables[:, 0] - (1 - price) * tables[:, 1]) / tables.sum()
        rates = sparse.block_diag(list(tables / tables.sum(axis=2, keepdims=True)))
        # The last two variables are the common false and true positive rates.
        solved = linprog(
            np.append(costs, [0, 0]),
            A_eq=np.hstack([rates.toarray(), -np.tile(np.eye(2), (len(tables), 1))]),
            b_eq=np.zeros(2 * len(tables)),
            bounds=(0, 1),
        )
        chances = np.asarray(solved.x)[:-2].reshape(-1, 2).round(12)
        self.chances_ = dict(zip(scored.members, chances, strict=True))
        """For each group, the chance of a favorable decision after a rejection and an approval."""
