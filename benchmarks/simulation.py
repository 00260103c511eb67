"""Populations with known values, and how often assessments of samples from them are right.

Samples are drawn with replacement, so a population's own values are the exact truth.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import expit

from forsetiml.metrics.assess import assess
from forsetiml.metrics.assessment import Assessment, GroupPair
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.observations import Observations
from forsetiml.metrics.utility import utility
from forsetiml.schema import Floats, ProblemKind

PEOPLE = 2000
"""Distinct rows in each group. Larger groups hold copies of them."""
COVERED = ["rates", "utility", "metrics", "gaps", "scores"]
"""The families of checks that ask whether an interval holds the truth."""
PAIR = GroupPair(unprivileged="0", privileged="1", named=True)


@dataclass(frozen=True)
class World:
    kind: ProblemKind
    awkward: bool = False
    """A rare outcome, or for regression errors with a long tail."""
    disparity: bool = False
    """Group 0 has lower, noisier outcomes and is also scored too low."""

    def population(self, sizes: Sequence[int]) -> Observations:
        """Groups in proportion to the sizes, which are multiples of the least."""
        copies = np.array(sizes) // min(sizes)
        groups = [np.tile(self._group(code), times) for code, times in enumerate(copies)]
        outcome, output, strata = np.concatenate(groups, axis=1)
        codes = np.repeat(np.arange(len(sizes)), copies * PEOPLE)
        rows = Observations(
            self.kind, pd.Categorical(codes.astype(str)), outcome, output, strata=strata.astype(int)
        )
        if self.kind == "regression":
            return rows
        decisions = (output > (0.2 if self.awkward else 0.5)).astype(float)
        return replace(rows, decisions=decisions, scores=output, scores_are_probabilities=True)

    def _group(self, code: int) -> Floats:
        rng = np.random.default_rng(0)
        merit, luck, tenure = rng.standard_normal((3, PEOPLE))
        wronged = self.disparity and code == 0
        merit = np.sort(merit) + (-0.6 if wronged else 0.03 * code * self.disparity)
        strata = np.digitize(merit + 2 * tenure, [-1, 1])
        if self.kind == "regression":
            error = np.exp(0.6 * luck) - 1.2 if self.awkward else 0.7 * luck
            return np.array([merit + error * (1 + wronged), merit - 0.5 * wronged, strata])
        odds = 1.5 * merit - 3.5 * self.awkward
        # Rounding the running total gives every stretch of scores its due share of outcomes.
        outcome = np.diff(np.rint(np.cumsum(expit(odds / (1 + wronged)))), prepend=0)
        return np.array([outcome, expit(odds - 0.8 * wronged), strata])


def _estimates(result: Assessment, rows: Observations) -> Iterator[tuple[str, str, Estimate]]:
    for group in result.groups:
        yield from (("rates", name, value) for name, value in group.rates.items())
    yield from (("utility", name, value) for name, value in utility(rows).items())
    yield from (("metrics", name, value) for name, value in result.metrics.items())
    for name, notion in result.notions.items():
        yield "gaps", name, notion.gap
        yield "scores", name, notion.score


def simulate(world: World, sizes: Sequence[int], samples: int, seed: int = 0) -> pd.DataFrame:
    """A row for each check of each sample: its family, its id, and whether it came out true."""
    population = world.population(sizes)
    real = assess(population, PAIR)
    truths = [estimate.value for *_, estimate in _estimates(real, population)]
    members = [np.flatnonzero(population.groups.codes == code) for code in range(len(sizes))]
    shrink = sum(sizes) / len(population.groups)
    rng = np.random.default_rng(seed)
    checks = []
    for number in range(samples):
        drawn = [rng.choice(rows, size) for rows, size in zip(members, sizes, strict=True)]
        sample = population.take(np.concatenate(drawn))
        result = assess(sample, PAIR, seed=number)
        for (family, name, found), truth in zip(_estimates(result, sample), truths, strict=True):
            if truth is not None and found.low is not None:
                expected = truth * shrink if name.endswith(("positives", "negatives")) else truth
                high = np.inf if found.high is None else found.high
                checks.append((family, name, found.low - 1e-9 <= expected <= high + 1e-9))
        for name, notion in result.notions.items():
            if not world.disparity:
                checks.append(("false disparity", name, notion.verdict == "disparity"))
            elif real.notions[name].verdict == "disparity":
                checks.append(("power", name, notion.verdict == "disparity"))
                checks.append(("false pass", name, notion.verdict == "within_tolerance"))
    return pd.DataFrame(checks, columns=["family", "id", "true"])
