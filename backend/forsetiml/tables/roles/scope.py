"""The rows that an analysis is about, with every non-answer made blank."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain

import numpy as np

from forsetiml.errors import InputError
from forsetiml.schema import Bools, Ints
from forsetiml.tables.cells import tally
from forsetiml.tables.limits import MAX_GROUPS
from forsetiml.tables.roles.non_answers import (
    Telling,
    Use,
    ask,
    blanked,
    holding,
    spelled,
    suspects,
)
from forsetiml.tables.roles.notices import Notice
from forsetiml.tables.roles.spec import Roles
from forsetiml.tables.rows import take_rows
from forsetiml.tables.spelling import chosen, counted, is_marker, listing, quote, suggestion
from forsetiml.tables.table import Table


@dataclass(frozen=True)
class Scope:
    table: Table
    positions: Ints
    """Where its rows stand in the whole table."""
    non_answers: dict[str, list[str]]
    """The texts that were made blank, by column."""
    undecided: dict[str, Bools]
    """By column, the rows that are blank because nothing was decided yet."""
    notices: list[Notice]

    @contextmanager
    def blamed(self, columns: Collection[str | None]) -> Iterator[None]:
        """Where too little is left of these columns, the refusal says what was taken from them."""
        try:
            yield
        except InputError as error:
            taken = [
                f" In {quote(name)}, {listing(texts)} counts as no answer unless named as one."
                for name, texts in self.non_answers.items()
                if texts and name in columns
            ]
            raise InputError(error.message + "".join(taken), error.field) from None


def narrow(table: Table, roles: Roles, judged: Collection[str], grouping: Collection[str]) -> Scope:
    """`judged` are the roles that are read of target, decision and score; `grouping` is columns."""
    _check_values(table, roles, grouping)
    table, positions, notices = _select(table, roles)
    uses: dict[str, Use] = dict.fromkeys(roles.legitimate, "amount")
    uses |= dict.fromkeys(grouping, "group")
    for role in judged:
        if name := getattr(roles, role):
            uses[name] = "amount" if role == "score" or roles.problem == "regression" else "outcome"
    marked, texts, undecided = {}, {}, {}
    for name in dict.fromkeys([*uses, *roles.no_answer]):
        telling, use = Telling.of(table, name, _named_values(roles, name)), uses.get(name)
        if name in roles.legitimate and (
            table.kind(name) != "numeric" or name in roles.categorical
        ):
            use = None  # "Unknown" is a stratum like any other, but 999 would pass for an amount.
        gone, waiting = _non_answers(telling.table, roles, name, use)
        marked[name], texts[name] = telling.rows_with(gone), chosen(telling.cells.categories, gone)
        if waiting.any():
            undecided[name] = telling.rows_with(waiting)
        if gone.any():
            notices.append(_report(telling, gone, use))
    as_text = roles.categorical if roles.rules > 1 else marked
    return Scope(blanked(table, marked, as_text), positions, texts, undecided, notices)


def _named_values(roles: Roles, name: str) -> list[str]:
    """All that the roles may say of a column's values."""
    by_column = (each.get(name, ()) for each in (roles.no_answer, roles.answer, roles.where))
    return list(chain(*by_column, roles.unknown, roles.favorable, roles.favorable_decision))


def _check_values(table: Table, roles: Roles, grouping: Collection[str]) -> None:
    """A mistyped value would change nothing, and the user would believe that it had."""
    for role in ("where", "no_answer", "answer"):
        for name, values in getattr(roles, role).items():
            for value in values:
                if not holding(table, name, [value]).any():
                    advice = suggestion(value, table.cells.coded(name).categories[:1000])
                    message = f"The column {quote(name)} has no value {quote(value)}. {advice}"
                    raise InputError(message, role)
    for value in roles.unknown:
        # It may be meant for a protected column that this analysis does not compare by.
        few = (name for name in table.cells.columns if table.cells.at_most(name, MAX_GROUPS))
        if not any(holding(table, name, [value]).any() for name in chain(grouping, few)):
            raise InputError(f"{listing(grouping)} has no value {quote(value)}.", "unknown")
    for name, values in roles.answer.items():
        part = Telling.of(table, name, values).table
        both = spelled(part, name, values) & spelled(part, name, roles.no_answer.get(name, ()))
        if both.any():
            named = listing(part.cells.coded(name).categories[both])
            message = f"In {quote(name)}, {named} is named both as an answer and as none."
            raise InputError(message, "answer")


def _select(table: Table, roles: Roles) -> tuple[Table, Ints, list[Notice]]:
    if not roles.where:
        return table, np.arange(len(table.cells)), []
    meets = [holding(table, name, values) for name, values in roles.where.items()]
    rows = np.flatnonzero(np.all(meets, axis=0))
    condition = " and ".join(
        f"{quote(name)} is {' or '.join(map(quote, values))}"
        for name, values in roles.where.items()
    )
    if not len(rows):
        raise InputError(f"There is no row where {condition}.", "where")
    selected = take_rows(table, rows)
    sizes = f"{selected.rows_read():,} of {table.rows_read():,}"
    message = f"Only the rows where {condition} count: {sizes}."
    notice = Notice(kind="selection", column=next(iter(roles.where)), message=message)
    return selected, rows, [notice]


def _non_answers(table: Table, roles: Roles, name: str, use: Use | None) -> tuple[Bools, Bools]:
    """Masks of a column's distinct texts: all non-answers, and those for no decision yet."""
    texts = table.cells.coded(name).categories
    unknown = roles.unknown if use == "group" else []
    named = spelled(table, name, [*roles.no_answer.get(name, ()), *unknown])
    nothing = np.zeros_like(named)
    if use is None:
        return named, nothing
    # Whatever the user has given a meaning to is an answer.
    answers = spelled(table, name, [*roles.answer.get(name, ()), *roles.where.get(name, ())])
    wanted = {roles.decision: roles.favorable_decision, roles.target: roles.favorable}
    favorable = spelled(table, name, wanted.get(name, ()))
    if roles.rules == 1:
        return named | (is_marker(texts) & ~favorable & (use == "outcome")), nothing
    found = suspects(table, name, use, favorable, answers, named)
    if found.doubtful.any():
        raise ask(name, list(texts[found.doubtful]), use)
    return found.sure | named, found.undecided


def _report(telling: Telling, gone: Bools, use: Use | None) -> Notice:
    name, cells = telling.name, telling.cells
    values = counted(cells.categories[gone], tally(cells, telling.table.repeats)[gone])
    verb = "is" if gone.sum() == 1 else "are"
    meaning = {
        "outcome": "neither favorable nor unfavorable, so those rows are left out",
        "group": "taken to mean that the group is not known",
    }.get(use or "", "taken to mean that no value was given")
    return Notice(
        kind="unknown_values", column=name, message=f"In {quote(name)}, {values} {verb} {meaning}."
    )
