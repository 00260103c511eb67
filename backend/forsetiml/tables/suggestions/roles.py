"""The roles that a user has not given, as the table suggests them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from forsetiml.errors import InputError, UnclearError
from forsetiml.schema import Result
from forsetiml.tables.profile import ColumnProfile
from forsetiml.tables.roles.checks import resolve_names
from forsetiml.tables.roles.outcomes import read_decisions
from forsetiml.tables.roles.row_weights import unnamed_weights
from forsetiml.tables.roles.spec import DraftRoles
from forsetiml.tables.spelling import words_of
from forsetiml.tables.suggestions import results
from forsetiml.tables.table import Table

_BORN = re.compile(r"\b(dob|yob|birth ?(year|yr|date|day)|(year|date) (of birth|born))\b")
_MOST_GROUPS = 20
_BODY = re.compile(r"\b(birth|body|kg|lbs?)\b")
_BODY_WEIGHTS = (30, 400)
_MOSTLY_FILLED = 0.95
_CLEARLY_APART = 0.2
"""In standard deviations."""


class OpenRole(Result):
    role: str
    choices: list[str]
    """The columns or values that it could be, the likelier first."""


class SuggestedRoles(Result):
    roles: DraftRoles
    suggested: list[str]
    """The roles that were filled in."""
    open: list[OpenRole]
    """Those that are needed, and of which the table does not make sure."""


def suggest_roles(
    table: Table, columns: Sequence[ColumnProfile], given: DraftRoles
) -> SuggestedRoles:
    """What is given stays as it is."""
    given = resolve_names(given, [column.name for column in columns])
    draft = _Draft(table, columns, given)
    draft.result()
    draft.favorable()
    draft.groups()
    draft.weights()
    filled = [role for role, value in draft.roles if value != getattr(given, role)]
    return SuggestedRoles(roles=draft.roles, suggested=filled, open=draft.open)


def free_columns(columns: Sequence[ColumnProfile], roles: DraftRoles) -> list[ColumnProfile]:
    """Those that the user has given no role."""
    taken = {roles.target, roles.decision, roles.score, roles.person, roles.weight, roles.count}
    taken |= {*roles.sensitive, *roles.ignore, *roles.keep}
    return [column for column in columns if column.name not in taken]


class _Draft:
    def __init__(self, table: Table, columns: Sequence[ColumnProfile], roles: DraftRoles) -> None:
        self.table, self.roles = table, roles
        self.columns = {column.name: column for column in columns}
        self.open: list[OpenRole] = []

    def set(self, **changes: Any) -> None:
        self.roles = self.roles.model_copy(update=changes)

    def ask(self, role: str, choices: Sequence[str]) -> None:
        self.open.append(OpenRole(role=role, choices=list(choices)))

    def free(self) -> list[ColumnProfile]:
        free = free_columns(list(self.columns.values()), self.roles)
        return [column for column in free if column.name not in self.roles.legitimate]

    def groups(self) -> None:
        if not self.roles.sensitive:
            self.set(sensitive=_protected(self.free()))
        if not self.roles.sensitive:
            self.ask("sensitive", _few_valued(self.free()))
        cut = [name for name in self.roles.sensitive if name not in self.roles.categorical]
        cuts = {name: points for name in cut if (points := self.columns[name].cuts)}
        self.set(cuts=cuts | self.roles.cuts)

    def result(self) -> None:
        roles = self.roles
        if roles.target or roles.decision or roles.score:
            named = self.columns.get(roles.target or "")
            if named and named.is_amount and not (roles.favorable or roles.favorable_decision):
                self.set(problem="regression")
            return
        found = results.candidates(self.free()) if roles.problem == "classification" else []
        likeliest = results.best(found, "decision", "outcome", "step")
        of_models = results.best(found, "model")
        pay = [each for each in self.free() if each.is_amount and results.is_pay(each.name)]
        if len(of_models) == 1 and not roles.favorable:
            self.set(decision=of_models[0].name)
            self._score()
            outcomes = results.best(found, "outcome") or likeliest
            if len(outcomes) == 1 and outcomes[0].favorable and self._is_filled(outcomes[0]):
                self.set(target=outcomes[0].name)
        elif len(likeliest) == 1 and len(of_models) < 2:
            self.set(target=likeliest[0].name)
            self._leave_out_later(found)
        elif len(pay) == 1 and not found and not roles.favorable:
            self.set(problem="regression", target=pay[0].name)
        else:
            named_ones = [each.name for each in (*of_models, *likeliest, *pay)]
            others = [each for each in self.free()[::-1] if not each.protected]
            self.ask("target", named_ones or _few_valued(others))

    def _is_filled(self, column: ColumnProfile) -> bool:
        """An outcome that only the accepted have would hide the rejections."""
        blank = column.missing + column.marked_missing
        return blank <= (1 - _MOSTLY_FILLED) * len(self.table.cells)

    def _leave_out_later(self, found: Sequence[results.Candidate]) -> None:
        """What came of a decision cannot be a reason for it."""
        kinds = {each.column.name: each.kind for each in found}
        names = list(self.columns)
        if kinds[target := str(self.roles.target)] == "decision":
            later = [name for name in names[names.index(target) :] if kinds.get(name) == "outcome"]
            self.set(ignore=[*self.roles.ignore, *later])

    def _score(self) -> None:
        if len(found := results.scores(self.free())) == 1:
            self.set(score=found[0].name)

    def favorable(self) -> None:
        if self.roles.problem == "regression" or self.roles.multiclass:
            return
        for role, of in (("favorable", "target"), ("favorable_decision", "decision")):
            if (column := self.columns.get(getattr(self.roles, of))) is None:
                continue
            self.set(**{role: getattr(self.roles, role) or column.favorable})
            if not getattr(self.roles, role):
                self.ask(role, [each.value for each in column.values])
        if self.roles.score and not self.roles.favorable_score:
            self.set(favorable_score=self._favorable_end())
            if not self.roles.favorable_score:
                self.ask("favorable_score", ["high", "low"])

    def _favorable_end(self) -> str | None:
        """The end at which the decisions that were made from the score are favorable."""
        roles = self.roles
        if roles.decision and roles.favorable_decision and self.columns[str(roles.score)].numbers:
            with suppress(InputError):
                favored = read_decisions(self.table, roles.decision, roles.favorable_decision)
                scores = self.table.values[roles.score]
                means = scores.groupby(favored.values).mean()
                apart = (means.get(1, float("nan")) - means.get(0, float("nan"))) / scores.std()
                if abs(apart) > _CLEARLY_APART:
                    return "high" if apart > 0 else "low"
        return None

    def weights(self) -> None:
        if self.roles.weight or self.roles.count:
            return
        try:
            named = [
                notice.column
                for notice in unnamed_weights(self.table, self.roles)
                if notice.kind == "weight" and not _is_body_weight(self.columns[notice.column])
            ]
        except UnclearError as error:
            self.set(count=error.column)
        else:
            if len(named) == 1:
                self.set(weight=named[0])


def _is_body_weight(column: ColumnProfile) -> bool:
    low, high = _BODY_WEIGHTS
    name, median = words_of(column.name), column.numbers.median if column.numbers else 0
    return bool(_BODY.search(name)) or (name in ("weight", "wt") and low < median < high)


def _protected(columns: Sequence[ColumnProfile]) -> list[str]:
    """One for each attribute, in words if there is one; of dummies such as race_black, each."""
    by_attribute: dict[str, list[ColumnProfile]] = {}
    for column in columns:
        usable = 1 < column.distinct <= _MOST_GROUPS or (column.protected == "age" and column.cuts)
        if column.protected and usable and not _BORN.search(words_of(column.name)):
            by_attribute.setdefault(column.protected, []).append(column)
    chosen = set()
    for attribute, alike in by_attribute.items():
        dummies = attribute == "race" and all(each.numbers and each.distinct == 2 for each in alike)
        first = min(alike, key=lambda each: (not each.static_by_name, each.kind == "numeric"))
        chosen |= {each.name for each in (alike if dummies else [first])}
    return [column.name for column in columns if column.name in chosen]


def _few_valued(columns: Sequence[ColumnProfile]) -> list[str]:
    few = [each for each in columns if 1 < each.distinct <= _MOST_GROUPS and not each.identifier]
    return [column.name for column in sorted(few, key=lambda each: each.distinct > 2)]
