"""Links that one number a column and straight lines between them would miss."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from forsetiml.causal.layout import Layout, is_nominal
from forsetiml.causal.notears import fit_notears
from forsetiml.causal.sample import Sample, levels, standardized
from forsetiml.causal.scoring import correlations, explained_share, score_categories
from forsetiml.causal.second_opinion import pc_skeleton
from forsetiml.schema import Bools, Floats


class _View(NamedTuple):
    position: int
    """The sensitive column's."""
    scores: Floats
    arcs: Bools
    """The edges that it can find."""


class GroupLinks:
    """Edges between a sensitive column and the columns of three or more categories.

    Scored by their outcome rates, a job that mostly men hold and one that mostly women hold look
    alike if they pay alike. So for these edges the categories are scored again, by the group.
    """

    def __init__(
        self, sample: Sample, scores: pd.DataFrame, layout: Layout, allowed: Bools
    ) -> None:
        nodes, design = scores.columns, sample.design
        self._weights = sample.weights
        self._predictors = np.asarray(nodes != layout.target)
        codes = {
            name: levels(column)
            for name, column in sample.columns.drop(columns=layout.sensitive).items()
            if name in nodes and is_nominal(column) and column.nunique(dropna=False) > 2
        }
        self._views = []
        for name in layout.sensitive:
            pairs = np.outer(nodes == name, nodes.isin(codes))
            if (arcs := (pairs | pairs.T) & allowed).any():
                group = np.nan_to_num(scores[name].to_numpy())
                again = scores.copy()
                for other in codes:
                    again[other] = score_categories(codes[other], [group], design)
                position = list(nodes).index(name)
                self._views.append(_View(position, again.to_numpy(), arcs))

    def added_to(self, weights: Floats, penalty: float, mass: Floats | None = None) -> Floats:
        """A link must show alone and beside all other columns, which a chain's ends do not.

        None can close a cycle, as only static columns lead to a sensitive one.
        """
        for position, scores, arcs in self._views:
            gram = correlations(scores, self._weights if mass is None else mass)
            own = np.arange(len(gram)) == position
            beside = fit_notears(gram, penalty, np.outer(self._predictors & ~own, own))
            strength = np.minimum(beside[:, position], gram[position] - penalty)
            found = np.outer(own, strength) + np.outer(strength, own)
            weights = np.where(arcs & (found > np.abs(weights)), found, weights)
        return weights

    def seen_by_pc(self, links: Bools, rows: int, weakest: float) -> Bools:
        for position, scores, arcs in self._views:
            star = np.outer(np.arange(len(links)) == position, self._predictors)
            found, _ = pc_skeleton(
                correlations(scores, self._weights), rows, star | star.T, weakest
            )
            links = links | (found & (arcs | arcs.T))
        return links


def curved_links(sample: Sample, scores: pd.DataFrame, layout: Layout, weakest: float) -> Bools:
    """Columns whose levels explain what straight lines leave of the group or of the target."""
    nodes, matrix = list(scores.columns), np.nan_to_num(scores.to_numpy())
    codes = {name: levels(sample.columns[name]) for name in nodes if name != layout.target}
    links = np.zeros((len(nodes), len(nodes)), dtype=bool)
    design, weighted = sample.design, matrix * np.sqrt(sample.weights)[:, None]
    for end in (*layout.sensitive, layout.target):
        at, others = nodes.index(end), ~scores.columns.isin([end, layout.target])
        slopes = np.linalg.lstsq(weighted[:, others], weighted[:, at])[0]
        rest = matrix[:, at] - matrix[:, others] @ slopes
        for other in np.flatnonzero(others):
            share = explained_share(codes[nodes[other]], standardized(rest, design), design)
            links[other, at] = share * design.variance(rest) >= weakest**2
    return links | links.T
