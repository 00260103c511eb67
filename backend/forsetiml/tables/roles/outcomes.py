"""The target, existing decisions and existing scores as numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from forsetiml.errors import InputError
from forsetiml.schema import Floats
from forsetiml.tables.cells import categorical, spread, tally
from forsetiml.tables.limits import MAX_GROUPS
from forsetiml.tables.numerals import are_numbers
from forsetiml.tables.reading.grid import Grid
from forsetiml.tables.roles.labels import Labels, read_labels
from forsetiml.tables.roles.notices import Notice
from forsetiml.tables.roles.problem import OutcomeLabels
from forsetiml.tables.spelling import (
    among,
    chosen,
    close_matches,
    counted,
    is_marker,
    listing,
    quote,
    suggestion,
)
from forsetiml.tables.table import Table


@dataclass(frozen=True)
class Coded:
    values: Floats
    """NaN where a row has none."""
    favorable: list[str] = field(default_factory=list)
    unfavorable: list[str] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)

    @property
    def labels(self) -> OutcomeLabels:
        favorable = " or ".join(self.favorable)
        several = len(self.unfavorable) > 3 or not self.unfavorable
        unfavorable = f"not {favorable}" if several else " or ".join(self.unfavorable)
        return OutcomeLabels(favorable=favorable, unfavorable=unfavorable)


def read_numbers(table: Table, name: str, role: str) -> Coded:
    if table.kind(name) == "numeric":
        return Coded(table.values[name].to_numpy())
    cells = categorical(table.cells[name])
    words = ~are_numbers(cells.categories) & ~is_marker(cells.categories)
    cause = (
        f"holds {Grid({name: cells}).locate(name, words)}"
        if words.any()
        else "is read as categories; set its type to numeric"
    )
    raise InputError(f"Numbers are needed here, but the column {quote(name)} {cause}.", role)


def read_outcome(table: Table, name: str, favorable: Sequence[str]) -> Coded:
    labels = _classes(table, name, "target")
    return _code(labels, _resolve(labels, favorable, "favorable"), table.repeats)


def read_decisions(table: Table, name: str, favorable: Sequence[str]) -> Coded:
    """The target's favorable value is no guide: 0 is good in `default`, and bad in `approved`."""
    labels = _classes(table, name, "decision")
    known = labels.names
    if len(known) == 1 and favorable and not any(_resembles(labels, word) for word in favorable):
        # Rejecting everyone is a finding, not a typing error.
        message = (
            f"No decision in {quote(name)} is {listing(favorable)}: every one is "
            f"{quote(known[0])}, which counts as unfavorable."
        )
        coded = _code(labels, list(favorable), table.repeats)
        coded.notices.append(Notice(kind="constant", column=name, message=message))
        return coded
    return _code(labels, _resolve(labels, favorable, "favorable_decision"), table.repeats)


def _resembles(labels: Labels, word: str) -> bool:
    """Whether the word is one of the labels, or a slip for one that is not its negation."""
    close = close_matches(word, labels.names)
    return bool(labels.find(word)) or any(abs(len(name) - len(word)) < 2 for name in close)


def _classes(table: Table, name: str, role: str) -> Labels:
    distinct = table.cells.distinct(name)
    if distinct > MAX_GROUPS:
        raise InputError(
            f"The column {quote(name)} has {distinct:,} different values, too many to be classes. "
            "For an amount, set the problem to regression.",
            role,
        )
    if not distinct:
        raise InputError(f"The column {quote(name)} is empty, or holds no answer.", role)
    return read_labels(table, name)


def _resolve(labels: Labels, favorable: Sequence[str], role: str) -> list[str]:
    column = quote(labels.column)
    if not favorable:
        amount = (
            " For an amount, set the problem to regression, and to audit classes, to multiclass."
        ) * (len(labels.names) > 2)
        raise InputError(
            f"Name the favorable value of {column}, the one that a person would want. "
            f"Its values are {listing(labels.names)}.{amount}",
            role,
        )
    found = []
    for wanted in favorable:
        if (name := labels.find(wanted)) is None:
            advice = (
                f"Its only value is {listing(labels.names)}."
                if len(labels.names) == 1
                else suggestion(wanted, labels.names)
            )
            raise InputError(f"The column {column} has no value {quote(wanted)}. {advice}", role)
        found.append(name)
    return list(dict.fromkeys(found))


def _code(labels: Labels, favorable: list[str], repeats: Floats | None) -> Coded:
    names = labels.rows.categories
    is_favorable = among(names, favorable)
    notices = labels.notices()
    if (~is_favorable).sum() > 1:
        values = counted(names[~is_favorable], tally(labels.rows, repeats)[~is_favorable])
        message = f"In {quote(labels.column)}, these all count as unfavorable: {values}."
        notices.append(Notice(kind="unfavorable_values", column=labels.column, message=message))
    coded = spread(is_favorable.astype(float), labels.rows, np.nan)
    return Coded(coded, favorable, chosen(names, ~is_favorable), notices)
