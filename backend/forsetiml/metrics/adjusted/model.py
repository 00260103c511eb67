"""A regression of values on the groups and on columns, as straight or as bent as the data ask."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy import sparse

from forsetiml.metrics.adjusted import terms
from forsetiml.metrics.adjusted.regression import Regression
from forsetiml.metrics.adjusted.terms import Term
from forsetiml.metrics.design import Domains
from forsetiml.metrics.intervals import critical_z, divide
from forsetiml.schema import Floats

_ROWS_PER_COEFFICIENT = 10
_MOST_SEGMENTS = 10
_MOST_INDEXED_GROUPS = 3
_MOST_PRODUCTS = 20
_FALSE_PRODUCT = 0.05


@dataclass(frozen=True)
class Model:
    """Each group has its own level, and all groups share the columns' coefficients."""

    values: Floats
    groups: Domains
    terms: Sequence[Term]

    @cached_property
    def fit(self) -> Regression:
        levels = terms.indicators(self.groups.codes, self.groups.size)
        matrix = sparse.hstack([levels, *(term.basis for term in self.terms)], format="csr")
        return Regression(matrix, self.values, self.groups.design)

    @cached_property
    def names(self) -> list[str]:
        return list(dict.fromkeys(name for term in self.terms for name in term.columns))

    @cached_property
    def effects(self) -> dict[str, Floats]:
        """What each column adds to each row's value, beside the average row's."""
        return self.effects_of(self.fit.coefficients)

    def effects_of(self, coefficients: Floats) -> dict[str, Floats]:
        found = {name: np.zeros(len(self.values)) for name in self.names}
        for term, place in self._placed():
            for name, effect in term.effects(coefficients[place], self.fit.mass).items():
                found[name] += effect
        return {name: each - self.groups.design.mean(each) for name, each in found.items()}

    def contrast(self, group: int, reference: int) -> Floats:
        """The coefficients times this are the adjusted gap."""
        contrast = np.zeros(len(self.fit.coefficients))
        np.add.at(contrast, [group, reference], [1, -1])
        return contrast

    def sides(self, group: int, reference: int) -> Floats:
        """The design's total of these times any values is the difference of the two means."""
        codes, mass = self.groups.codes, self.groups.mass
        return np.asarray((codes == group) / mass[group] - (codes == reference) / mass[reference])

    def part_contrasts(self, sides: Floats) -> dict[str, Floats]:
        """By column, the contrast that gives its part of the gap (Gelbach 2016)."""
        found = {name: np.zeros(len(self.fit.coefficients)) for name in self.names}
        weights = sides * self.fit.mass
        for term, place in self._placed():
            for name, contrast in term.contrasts(weights).items():
                found[name][place] = contrast
        return found

    def parts(self, sides: Floats) -> Floats:
        """Their values, in the order of the names."""
        return np.array(
            [each @ self.fit.coefficients for each in self.part_contrasts(sides).values()]
        )

    def _placed(self) -> Iterator[tuple[Term, slice]]:
        ends = np.cumsum([self.groups.size, *(term.basis.shape[1] for term in self.terms)])
        return zip(self.terms, (slice(*each) for each in pairwise(ends)), strict=True)


def additive(values: Floats, groups: Domains, columns: pd.DataFrame, segments: int = 1) -> Model:
    """With one segment, the plain linear regression."""
    design = groups.design
    named = sorted(columns.columns)
    return Model(
        values, groups, [terms.column_term(n, columns[n], design, segments) for n in named]
    )


def flexible(straight: Model, columns: pd.DataFrame, compared: Sequence[int]) -> Model | None:
    """With bends, a bent link and pairs of columns. None where the rows are too few for them.

    Terms that foretell the group are added beside those that foretell the values, so that the
    adjusted gap is right if either is caught well (Belloni, Chernozhukov and Hansen 2014).
    """
    values, groups, design = straight.values, straight.groups, straight.groups.design
    room = min(straight.fit.freedom, design.whole(len(values)).units[0]) // _ROWS_PER_COEFFICIENT
    amounts = [name for name in straight.names if terms.is_amount(columns[name])]
    wanted = min(round(design.rows(len(values)) ** 0.25), _MOST_SEGMENTS)
    segments = int(min(wanted, room // (len(amounts) + 2) - 1))
    if segments < 2:
        return None
    bent = additive(values, groups, columns, segments)
    if len(bent.names) == 1:
        return bent
    indices, left_over = [bent.effects], [bent.fit.residuals]
    blind = Model(values, design.whole(len(values)), bent.terms)
    for group in sorted(compared, key=lambda code: -groups.mass[code])[:_MOST_INDEXED_GROUPS]:
        member = (groups.codes == group).astype(float)
        coefficients = blind.fit.solve(member)
        indices.append(blind.effects_of(coefficients))
        left_over.append(member - blind.fit.matrix @ coefficients)
    links = [terms.index_term(effects, design, segments) for effects in indices]
    summaries = [(name, terms.standardized(bent.effects[name], design)) for name in bent.names]
    for name in bent.names:
        plain = columns[name].to_numpy(float) if name in amounts else indices[-1][name]
        summaries.append((name, terms.standardized(plain, design)))
    products = _products(summaries, left_over, bent.fit, int(min(room // 2, _MOST_PRODUCTS)))
    return Model(values, groups, [*bent.terms, *filter(None, links), *products])


def _products(
    summaries: list[tuple[str, Floats]], left_over: list[Floats], fit: Regression, most: int
) -> list[Term]:
    """Of the pairs of columns that clearly foretell what the columns alone leave over."""
    names = np.array([name for name, _ in summaries], object)
    scores = np.column_stack([score for _, score in summaries])
    squares, weights = scores**2, 1 if fit.design.weights is None else fit.design.weights
    evidence = np.zeros((len(names),) * 2)
    for residuals in left_over:
        if np.abs(residuals).max() > 1e-9:
            totals = (scores.T * (fit.mass * residuals)) @ scores
            noise = (squares.T * (fit.mass * weights * residuals**2)) @ squares
            evidence = np.fmax(evidence, np.abs(divide(totals, np.sqrt(noise))))
    first, second = np.nonzero(np.triu(names[:, None] != names))
    clear = critical_z(_FALSE_PRODUCT / len(first) / len(left_over))
    chosen = np.argsort(-evidence[first, second].round(6), kind="stable")[:most]
    return [
        terms.product_term(summaries[one], summaries[other])
        for one, other in zip(first[chosen], second[chosen], strict=True)
        if evidence[one, other] > clear
    ]
