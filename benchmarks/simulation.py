"""Populations with known values, and how often audits of samples from them are right.

Samples are drawn with replacement, so a population's own values are the exact truth. Each sample
is a table that goes through `forsetiml.audit`, which finds the person and picks the pair itself.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy.special import expit

import forsetiml
from forsetiml.metrics.assess import assess
from forsetiml.metrics.assessment import Assessment, GroupPair
from forsetiml.metrics.confusion import CELLS
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.observations import Observations
from forsetiml.metrics.utility import utility
from forsetiml.schema import Floats, ProblemKind

PEOPLE = 2000
"""Distinct rows in each group. Larger groups hold copies of them."""
COVERED = ["rates", "utility", "metrics", "gaps", "scores"]
"""The families of checks that ask whether an interval holds the truth."""
HEAVIEST = 10
_UNCHECKED: dict[str, Any] = {"scan": False, "proxies": False, "drivers": False}
"""These parts of an audit change no interval or verdict that is checked here."""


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


@dataclass(frozen=True)
class Survey:
    """How samples are drawn."""

    sizes: tuple[int, ...]
    """The people of each group."""
    rows: tuple[int, int] = (1, 1)
    """The fewest and the most rows of a person. A person's rows are much alike."""
    weights: Literal["equal", "random", "by outcome"] = "equal"

    def people(self, outcome: Floats, output: Floats) -> tuple[list[Any], Floats]:
        """The rows of each of a group's people, and each one's weight."""
        rng = np.random.default_rng(0)
        likeness = sum((each - each.mean()) / each.std() for each in (outcome, output))
        order = np.argsort(likeness + 0.3 * rng.standard_normal(len(outcome)))
        ends = np.cumsum(rng.integers(self.rows[0], self.rows[1] + 1, len(order)))
        people = np.split(order, ends[ends < len(order)])
        heavy = np.zeros(len(people))
        if self.weights == "random":
            heavy = rng.random(len(people))
        elif self.weights == "by outcome":
            # As in a case-control sample: those with the commoner outcome are drawn less often.
            above = np.array([outcome[rows].mean() for rows in people]) > outcome.mean()
            heavy = 1.0 * (above == (above.mean() > 0.4))
        return people, HEAVIEST**heavy

    def tables(self, population: Observations, rng: np.random.Generator) -> Iterator[pd.DataFrame]:
        assert population.outcome is not None
        output = population.decisions if population.scores is None else population.scores
        assert output is not None
        columns: dict[str, Any] = {"outcome": population.outcome, "decision": population.decisions}
        columns |= {"score": population.scores, "band": population.strata}
        frame = pd.DataFrame({name: each for name, each in columns.items() if each is not None})
        frame["group"] = np.char.add("g", np.asarray(population.groups, str))
        groups = []
        for code, size in enumerate(self.sizes):
            members = np.flatnonzero(population.groups == str(code))
            first = members[:PEOPLE]
            people, weights = self.people(population.outcome[first], output[first])
            chances = 1 / weights / (1 / weights).sum()
            groups.append((first, people, chances, len(members) / (size * chances), size))
        while True:
            rows, weight = [], []
            for first, people, chances, weights, size in groups:
                drawn = rng.choice(len(people), size, p=chances)
                rows += [first[people[person]] for person in drawn]
                weight += list(weights[drawn] / len(people))
            lengths = list(map(len, rows))
            table = frame.iloc[np.concatenate(rows)].reset_index(drop=True)
            if self.rows != (1, 1):
                table["person_id"] = np.repeat(np.arange(len(rows)), lengths)
            if self.weights != "equal":
                table["weight"] = np.repeat(weight, lengths)
            yield table


def _roles(world: World, survey: Survey) -> dict[str, Any]:
    roles: dict[str, Any] = {"sensitive": "group", "target": "outcome", "decision": "decision"}
    roles |= {"legitimate": "band", "problem": world.kind}
    if world.kind == "classification":
        roles |= {"favorable": 1, "favorable_decision": 1}
        roles |= {"score": "score", "favorable_score": "high"}
    return roles if survey.weights == "equal" else roles | {"weight": "weight"}


def _estimates(
    result: Assessment, quality: dict[str, Estimate]
) -> dict[tuple[str, str, str], Estimate]:
    """By family, id and group. Counts are shares here, since samples differ in size."""
    found = {("utility", name, ""): value for name, value in quality.items()}
    found |= {("metrics", name, ""): value for name, value in result.metrics.items()}
    for group in result.groups:
        for name, value in group.rates.items():
            parts = {key: part / group.n for key, part in value if part and name in CELLS}
            found["rates", name, group.name.removeprefix("g")] = value.model_copy(update=parts)
    for name, notion in result.notions.items():
        found["gaps", name, ""], found["scores", name, ""] = notion.gap, notion.score
    return found


def simulate(world: World, survey: Survey, samples: int, seed: int = 0) -> pd.DataFrame:
    """A row for each check of each sample: its family, its id, and whether it came out true."""
    population = world.population(survey.sizes)
    quality = utility(population)

    @cache
    def real(unprivileged: str, privileged: str) -> Assessment:
        return assess(
            population, GroupPair(unprivileged=unprivileged, privileged=privileged, named=True)
        )

    tables = survey.tables(population, np.random.default_rng(seed))
    checks = []
    for table in islice(tables, samples):
        try:
            result = forsetiml.audit(table, **_roles(world, survey), **_UNCHECKED)
        except forsetiml.InputError:
            assert 1 not in set(table["outcome"]) & set(table["decision"])  # none was favorable
            continue
        # Groups that are copies of each other need no truths of their own.
        pair = (result.pair.unprivileged[1:], result.pair.privileged[1:])
        truth = real(*pair) if world.disparity else real("0", "1")
        truths = _estimates(truth, quality)
        for key, found in _estimates(result, result.utility).items():
            expected = truths[key].value if key in truths else None
            if expected is not None and found.low is not None:
                high = np.inf if found.high is None else found.high
                checks.append((*key[:2], found.low - 1e-9 <= expected <= high + 1e-9))
        for name, notion in result.notions.items():
            if not world.disparity:
                checks.append(("false disparity", name, notion.verdict == "disparity"))
            elif truth.notions[name].verdict == "disparity":
                checks.append(("power", name, notion.verdict == "disparity"))
                checks.append(("false pass", name, notion.verdict == "within_tolerance"))
    return pd.DataFrame(checks, columns=["family", "id", "true"])
