"""The test rows that the user names, by a column's value or by a date."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from forsetiml.analyses.experiment.spec import TrainingSpec
from forsetiml.errors import InputError
from forsetiml.metrics.problems import design_of
from forsetiml.schema import Bools, Floats, Ints
from forsetiml.tables.dates import Dates, read_date, read_dates
from forsetiml.tables.numerals import format_number, parse_numbers
from forsetiml.tables.roles.non_answers import holding
from forsetiml.tables.roles.notices import Notice
from forsetiml.tables.roles.problem import Problem, RowAccount
from forsetiml.tables.roles.spec import Roles
from forsetiml.tables.spelling import n_rows, quote, require, suggestion
from forsetiml.tables.table import Table

_EPOCH, _DAY = np.datetime64(0, "D"), np.timedelta64(1, "D")
_NO_DATE = "no date"
_ALSO_TESTED = "being of a person in the test rows"


@dataclass(frozen=True)
class Sides:
    problem: Problem
    """It accounts for the rows that are on neither side, and says how the others were parted."""
    train: Ints
    test: Ints
    times: Floats | None = None
    """For each of the problem's rows."""


@dataclass(frozen=True)
class OwnSplit:
    """A spec's `test` and `time`, with their columns spelled as the table spells them."""

    spec: TrainingSpec
    test: dict[str, list[str]]
    time: str | None

    @classmethod
    def of(cls, table: Table, spec: TrainingSpec) -> "OwnSplit | None":
        if spec.test_from is not None and spec.time is None:
            raise InputError("A first test date needs the column that holds the dates.", "time")
        if spec.test_from is not None and spec.test:
            raise InputError("Name the test rows by a value or by a date, not both.", "test_from")
        if not spec.has_own_split:
            return None
        columns = list(table.cells.columns)
        test = {require(name, columns, "column", "test"): some for name, some in spec.test.items()}
        time = None if spec.time is None else require(spec.time, columns, "column", "time")
        return cls(spec, test, time)

    @property
    def columns(self) -> list[str]:
        return [*self.test, *filter(None, [self.time])]

    def hiding(self, roles: Roles) -> Roles:
        """The roles with its columns ignored. A legitimate one must still form its strata."""
        hidden = [name for name in self.columns if name not in roles.legitimate]
        static, keep = ([n for n in some if n not in hidden] for some in (roles.static, roles.keep))
        return roles.model_copy(
            update={"ignore": [*roles.ignore, *hidden], "static": static, "keep": keep}
        )

    def sides(self, table: Table, problem: Problem) -> Sides:
        """A person on both sides keeps their test rows, since those are what the user named."""
        clock = _Clock.of(table, self.time, problem) if self.time else None
        times = clock.times if clock else None
        undated = np.zeros(len(problem.positions), bool) if times is None else np.isnan(times)
        if undated.all():
            raise InputError(f"No usable row has a {quote(str(self.time))}.", "time")
        tested, rule = self._tested(table, problem, clock)
        if self.test:
            undated &= ~tested
        if not tested.any() or (tested | undated).all():
            side = "training" if tested.any() else "testing"
            message = f"The test rows are to be those where {rule}, which leaves none for {side}."
            raise InputError(message, self.spec.split_option)
        people = problem.sampling.people
        seen = ~tested & ~undated & (False if people is None else np.isin(people, people[tested]))
        trained = ~tested & ~undated & ~seen
        if not trained.any():
            raise InputError(
                f"Every {quote(str(problem.identifier))} of the training rows is also in the test "
                "rows, and a model is not tested on people whom it learned from. If deciding "
                "about the same people again is its purpose, take every row for a person.",
                "no_person",
            )
        problem = replace(
            problem,
            feature_names=[name for name in problem.feature_names if name not in self.columns],
            account=_without(problem, {_NO_DATE: undated, _ALSO_TESTED: seen}),
            notices=[*problem.notices, *self._notices(problem, rule, seen)],
        )
        return Sides(problem, np.flatnonzero(trained), np.flatnonzero(tested), times)

    def _tested(self, table: Table, problem: Problem, clock: "_Clock | None") -> tuple[Bools, str]:
        """Which rows, and the condition in words."""
        if self.test:
            meets = [_holding(table, name, values) for name, values in self.test.items()]
            rule = " and ".join(
                f"{quote(name)} is {' or '.join(map(quote, values))}"
                for name, values in self.test.items()
            )
            return np.all(meets, axis=0)[problem.positions], rule
        assert self.time is not None
        assert clock is not None
        if self.spec.test_from is None:
            start = _start_of_latest(clock.times, self.spec.test_share)
        else:
            start = clock.read(self.spec.test_from)
        return clock.times >= start, f"{quote(self.time)} is {clock.written(start)} or later"

    def _notices(self, problem: Problem, rule: str, seen: Bools) -> Iterator[Notice]:
        said = f"The test rows are those where {rule}."
        if self.time:
            said += f" Validation rows are later by {quote(self.time)} than those fitted on."
        read = "that column" if len(self.columns) == 1 else "those columns"
        yield Notice(kind="split", column=self.columns[0], message=f"{said} No model reads {read}.")
        if seen.any():
            count = design_of(problem).whole(len(seen)).where(seen).units[0]
            message = (
                f"By {quote(str(problem.identifier))}, {count:,.0f} of the people have rows on "
                f"both sides. Their test rows count, and their other {n_rows(seen.sum())} train no "
                "model."
            )
            yield Notice(kind="split", column=str(problem.identifier), message=message)


def _holding(table: Table, name: str, values: list[str]) -> Bools:
    if not values:
        raise InputError(f"Say which values of {quote(name)} mark the test rows.", "test")
    for value in values:
        if not holding(table, name, [value]).any():
            advice = suggestion(value, table.cells[name].cat.categories[:1000])
            message = f"The column {quote(name)} has no value {quote(value)}. {advice}"
            raise InputError(message, "test")
    return holding(table, name, values)


@dataclass(frozen=True)
class _Clock:
    """A time column as numbers: days, or its own where it counts periods."""

    times: Floats
    dates: Dates | None

    @classmethod
    def of(cls, table: Table, name: str, problem: Problem) -> "_Clock":
        try:
            dates = read_dates(table, name, problem.roles.date_order, "time")
        except InputError:
            if table.kind(name) != "numeric":
                raise
            return cls(table.values[name].to_numpy()[problem.positions], None)
        return cls((dates.days[problem.positions] - _EPOCH) / _DAY, dates)

    def read(self, text: str) -> float:
        if self.dates:
            return float((read_date(text, self.dates.order, "test_from") - _EPOCH) / _DAY)
        if np.isnan(number := float(parse_numbers([text.strip()], ".")[0])):
            message = f"The time column holds plain numbers, and {quote(text)} is none."
            raise InputError(message, "test_from")
        return number

    def written(self, time: float) -> str:
        return str(_EPOCH + int(time)) if self.dates else format_number(time)


def _start_of_latest(times: Floats, share: float) -> float:
    """The date from which on the rows come nearest to this share. The first is for training."""
    dates, counts = np.unique(times[~np.isnan(times)], return_counts=True)
    misses = np.abs(np.cumsum(counts[::-1])[::-1] / counts.sum() - share)
    misses[0] = np.inf
    return float(dates[misses.argmin()])


def _without(problem: Problem, gaps: dict[str, Bools]) -> RowAccount:
    """Counted rows are expanded here, and the account is of the file's rows."""
    account, kept = problem.account, ~np.any(list(gaps.values()), axis=0)
    if kept.all():
        return account
    dropped = {
        why: len(np.unique(problem.positions[gap])) for why, gap in gaps.items() if gap.any()
    }
    people = design_of(problem).whole(len(kept)).where(kept).units[0]
    return RowAccount(
        read=account.read,
        used=account.used - sum(dropped.values()),
        dropped=account.dropped | dropped,
        counted=account.counted and int(kept.sum()),
        people=account.people and int(people),
    )
