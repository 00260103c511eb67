"""Reading a folder for an audit: all its rows if they are few, else a sample and the counts."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from forsetiml.analyses.audit.auditor import Auditor
from forsetiml.analyses.audit.checks import resolve_spec
from forsetiml.analyses.audit.dividing import used_labels
from forsetiml.analyses.audit.folder.counted import (
    REPEATS,
    Counted,
    CountingPlan,
    as_sampled,
    without_rare_values,
)
from forsetiml.analyses.audit.folder.planning import Planner, counted_columns
from forsetiml.analyses.audit.run import auditors
from forsetiml.analyses.audit.spec import AuditSpec
from forsetiml.errors import InputError
from forsetiml.progress import report_progress
from forsetiml.tables.dates import read_dates
from forsetiml.tables.folders.counts import Counts, TooManyError
from forsetiml.tables.folders.drivers import Driver
from forsetiml.tables.folders.folder import Folder
from forsetiml.tables.folders.sample import Sample, Sampling, sample_size
from forsetiml.tables.folders.texts import coded
from forsetiml.tables.limits import MAX_GROUPS
from forsetiml.tables.reading.frames import table_from_frame
from forsetiml.tables.reading.reader import read_table
from forsetiml.tables.roles.labels import read_labels
from forsetiml.tables.roles.row_weights import MAX_COUNTED
from forsetiml.tables.roles.screening import holds_dates
from forsetiml.tables.roles.spec import DateOrder, Roles
from forsetiml.tables.spelling import n_rows, quote
from forsetiml.tables.table import ReadOptions, ReadReport, Table

_FEWEST_PAIRS = 100
_MOST_ROWS_IN_FUNNEL = 100
"""A value with more rows than this is no person who goes through stages."""


@dataclass(frozen=True)
class Gathered:
    """The rows that are at hand, as a file and as read; and the counts, if there are more."""

    folder: Folder
    sample: Sample
    parquet: bytes
    reading: ReadOptions
    table: Table
    report: ReadReport
    counted: Counted | None = None

    @property
    def name(self) -> str:
        if not self.counted:
            return self.folder.path.name
        rows = f"{len(self.sample.texts):,} of its {n_rows(self.folder.rows)}"
        return f"{self.folder.path.name} (a sample of {rows} is kept)"

    def roles(self, spec: AuditSpec) -> Roles:
        """As far as they fit the rows at hand."""
        if not self.counted:
            return spec.roles
        return without_rare_values(self.table, resolve_spec(self.table, spec)).roles


def gather(path: Path, spec: AuditSpec, reading: ReadOptions, driver: Driver) -> Gathered:
    folder = driver.open(path, reading)
    columns = list(folder.types)
    spec = resolve_spec(table_from_frame(pd.DataFrame([columns], columns=columns)), spec)
    folder.require(counted_columns(spec))
    reading = folder.reading(reading).for_analysis(spec.roles, spec.needed_columns())
    reading = reading.for_roles(spec.roles)
    sampling = Sampling(columns, sample_size(folder), folder.rows, spec.seed)
    if folder.rows <= sampling.size:
        return _read(folder, driver.run(sampling, folder), reading)

    _check_countable(folder, spec, sampling.size)
    sampling = replace(sampling, where=spec.roles.where)
    found, auditor = _sampled(folder, spec, reading, sampling, driver)
    plan = _finest_plan(found, auditor)
    people = auditor.problem.account.people
    if spec.stage and people and not plan.complete:
        if auditor.problem.account.used < _MOST_ROWS_IN_FUNNEL * people:
            sampling = replace(sampling, person=plan.person)
            found, auditor = _sampled(folder, spec, reading, sampling, driver)
        plan = _finest_plan(found, auditor)
    plan, counts = _count(
        folder, Planner(spec, found.sample, auditor, found.report.decimal), plan, driver
    )
    del auditor
    report_progress(1, "Checking the counts")
    counted = Counted(plan, folder.as_parquet(counts.texts.assign(**{REPEATS: counts.rows})))
    with folder.parts_in_errors(counts.positions):
        found = _spelled_as(counted.table, spec.roles, found)
    with folder.parts_in_errors(None if spec.roles.where else counts.positions):
        next(auditors(found.table, spec, counted))  # making one checks the input
    return replace(found, counted=counted)


def _read(folder: Folder, sample: Sample, reading: ReadOptions) -> Gathered:
    parquet = folder.as_parquet(sample.texts)
    with folder.parts_in_errors(sample.positions):
        return Gathered(folder, sample, parquet, reading, *read_table(parquet, reading))


def _check_countable(folder: Folder, spec: AuditSpec, most_rows: int) -> None:
    """What can be refused before the folder is read through."""
    roles = spec.roles
    if folder.rows > MAX_COUNTED:
        raise InputError(f"The folder has more than the limit of {MAX_COUNTED:,} rows.", "file")
    held = f"A folder of over {n_rows(most_rows)} is counted, not held in memory"
    if spec.group_probability:
        message = f"{held}, and group probabilities need every row. Audit a file of fewer rows."
        raise InputError(message, "group_probability")
    if roles.missing == "drop":
        message = f"{held}, so rows with a blank in just any column cannot be dropped."
        raise InputError(message, "missing")
    labels = {name: "sensitive" for name in roles.sensitive if name not in roles.cuts}
    labels |= dict.fromkeys(spec.within, "within")
    if not labels or roles.where:
        return
    for name, column in next(folder.pieces[0].batches(list(labels))).columns.items():
        if len(texts := coded(column).texts) > 10 * MAX_GROUPS and not holds_dates(
            pd.Series(texts[:MAX_GROUPS].to_pylist(), dtype="category")
        ):
            message = f"{quote(name)} has over {10 * MAX_GROUPS:,} values, too many to count by."
            raise InputError(message, labels[name])


def _sampled(
    folder: Folder, spec: AuditSpec, reading: ReadOptions, sampling: Sampling, driver: Driver
) -> tuple[Gathered, Auditor]:
    sample = driver.run(sampling, folder)
    if sample.texts.empty:  # other rows show which values there are to select
        sample = driver.run(replace(sampling, where={}), folder)
    report_progress(1, "Checking the sample")
    found = _read(folder, sample, reading)
    with _in_sample(found), folder.parts_in_errors(None if sampling.where else sample.positions):
        return found, next(auditors(*as_sampled(found.table, spec, sample.complete)))


@contextmanager
def _in_sample(found: Gathered) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        sample = f"This was found in a random sample of {n_rows(len(found.sample.texts))}."
        raise InputError(f"{error.message} {sample}", error.field) from None


def _finest_plan(found: Gathered, auditor: Auditor) -> CountingPlan:
    problem = auditor.problem
    seen = problem.account.people or auditor.decided.problem.account.people
    # Were everyone listed twice, a sample would show about half this many of them twice.
    pairs = len(found.sample.texts) ** 2 / found.folder.rows
    unseen = pairs < _FEWEST_PAIRS and not (found.sample.complete or problem.roles.no_person)
    return CountingPlan(
        parts=found.folder.parts,
        complete=found.sample.complete,
        reading=found.reading.model_copy(update={"decimal": found.report.decimal}),
        person=problem.roles.person or (problem.identifier if seen or unseen else None),
        date_order=_date_order(auditor),
        cutoff=auditor.cutoff,
        coarse=["stages"] if _lists_the_failed(auditor) else [],
    )


def _date_order(auditor: Auditor) -> DateOrder | None:
    spec, table = auditor.spec, auditor.problem.scope.table
    dated = [name for name in spec.within if holds_dates(table.values[name])]
    names = [*dated, *filter(None, [spec.time])]
    orders = {read_dates(table, name, spec.roles.date_order, "time").order for name in names}
    if len(found := [order for order in orders if order]) > 1:
        raise InputError("The columns of dates have day and month in different orders.", "time")
    return next(iter(found), spec.roles.date_order)


def _lists_the_failed(auditor: Auditor) -> bool:
    """Whether rows are left out for following their person's failure, which no count shows."""
    if not (stage := auditor.spec.stage):
        return False
    blank = used_labels(auditor.decided.problem, stage, "stage").codes < 0
    return bool(auditor.found["stages"].left_out > blank.sum())


def _count(
    folder: Folder, planner: Planner, finest: CountingPlan, driver: Driver
) -> tuple[CountingPlan, Counts]:
    refusal = None
    for plan, counting in planner.plans(finest):
        folder.require(counting.columns)
        try:
            return plan, driver.run(counting, folder)
        except TooManyError as error:
            refusal = InputError(error.message, error.field)
    assert refusal is not None
    raise refusal


def _spelled_as(counts: Table, roles: Roles, found: Gathered) -> Gathered:
    """A group is named by its commonest spelling, which the sample must not decide otherwise."""
    names = {
        column: {other: name for name, others in merged.items() for other in others}
        for column in roles.sensitive
        if column not in roles.cuts and (merged := read_labels(counts, column).merged)
    }
    if not names:
        return found
    sample = replace(found.sample, texts=found.sample.texts.replace(names))
    return _read(found.folder, sample, found.reading)
