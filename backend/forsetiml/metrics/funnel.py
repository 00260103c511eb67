"""From a funnel's stages to its whole length."""

from dataclasses import replace

import numpy as np

from forsetiml.metrics.intervals import divide
from forsetiml.metrics.samples import Proportions
from forsetiml.metrics.totals import Levels, Totals


def end_to_end(stages: Totals) -> Totals:
    """Each group's chance of passing every stage: the product of its rates, as Kaplan and Meier's.

    Greenwood's variance gives the number of rows that it is worth. Where all who pass a stage
    enter the next, this is exactly those who pass the last one out of those who enter the first.
    """
    levels = stages.judged
    rates, sizes, entered = levels.value, levels.size, levels.size[0]
    nobody_passes = (rates == 0).any(axis=0)
    through = np.where(nobody_passes, 0, rates.prod(axis=0))
    noise = through * divide(1 - rates, rates * sizes).sum(axis=0)
    size = np.where(nobody_passes, entered, sizes.min(axis=0))
    size = np.where(noise > 0, divide(1 - through, noise), size)
    # A group that has no rows in a stage which it reached has no rate from end to end.
    defined = np.isfinite(through) & (entered > 0)
    size, through = np.where(defined, size, 0), np.where(defined, through, 0)
    passed = through * size
    exact = levels.exact and np.allclose([size, passed], [entered * defined, passed.round()])
    assert isinstance(levels.sample, Proportions)
    sample = Proportions(passed, size, weighted=levels.sample.weighted)
    rows, mass, linked = (each[:1] * defined for each in (levels.rows, levels.mass, levels.linked))
    whole = Levels(sample, rows, mass, linked, np.ones(len(size)), exact, signed=False)
    return replace(stages, slices=[""], judged=whole, scores=None)
