"""Which figures would give away the pay of a few people, on their own or by subtraction."""

import numpy as np

from forsetiml.schema import Bools, Floats


def _too_few(people: Floats, least: int) -> Bools:
    return (people > 0) & (people < least)


def withheld(people: Floats, least: int, blank: Bools | None = None) -> Bools:
    """For the parts of a published total, such as the categories of workers.

    `people` has a row for each part, and a column for each set of people that its figure rests on.
    The total less the published parts gives the other parts together, so these must not be few
    either: the smallest published ones join them. A `blank` part has no figure to begin with.
    """
    hidden = np.asarray(_too_few(people, least).any(axis=1))
    unpublished = hidden | (False if blank is None else blank)
    while (short := _too_few(people[unpublished].sum(axis=0), least)).any():
        helps = ~unpublished & (people[:, short] > 0).any(axis=1)
        if not helps.any():
            break
        smallest = np.where(helps, people.sum(axis=1), np.inf).argmin()
        hidden[smallest] = unpublished[smallest] = True
    return hidden


def withheld_reason(least: int) -> str:
    return (
        f"Withheld, as it rests on fewer than {least} people of a group, or would give away such a "
        "figure by subtraction."
    )
