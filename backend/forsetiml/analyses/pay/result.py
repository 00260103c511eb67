"""What a pay analysis answers. Every gap is (reference - group) / reference."""

from pydantic import Field

from forsetiml.analyses.pay.spec import PaySpec
from forsetiml.metrics.adjusted.gaps import AdjustedGap
from forsetiml.metrics.estimate import Estimate
from forsetiml.schema import Result
from forsetiml.tables.roles.notices import Notice
from forsetiml.tables.roles.problem import RowAccount

FLAGGED_FROM = 0.05
"""Article 10 of Directive (EU) 2023/970."""


class LogPayFit(Result):
    """The group's row in a regression table, for checking against other tools."""

    coefficient: float
    standard_error: float
    """The classical one. The adjusted gap's interval takes a robust one where that is wider."""
    degrees_of_freedom: int


class PayGap(Result):
    """One group beside the reference. Each gap is (reference - group) / reference."""

    group: str
    reference: str
    n: int
    reference_n: int
    mean: Estimate
    """The gap in mean basic pay."""
    median: Estimate
    """The gap in median basic pay."""
    variable_mean: Estimate
    """With `variable_median`, the same in variable pay."""
    variable_median: Estimate
    total_mean: Estimate
    total_median: Estimate
    """With `total_mean`, of basic and variable pay together."""
    hourly_mean: Estimate
    hourly_median: Estimate
    hourly_variable_mean: Estimate
    hourly_variable_median: Estimate
    hourly_total_mean: Estimate
    hourly_total_median: Estimate
    adjusted: Estimate
    """In basic pay among people alike in the legitimate columns; by the hour, given hours."""
    flagged_in: list[str]
    """The kinds of pay whose mean gap is 5% or more either way, even if it is withheld: `basic`,
    `total`, `hourly` and `hourly_total`."""
    split: AdjustedGap | None = None
    """The gap between the geometric means, as the columns' parts and the adjusted gap."""
    fit: LogPayFit | None = None
    cost_to_close: float | None = None
    """The sum of the raises, for the period that the pay is for. In a category, its own part."""
    raised: int | None = None
    """How many rows get one."""

    @property
    def clear(self) -> bool:
        """Whether chance does not explain the adjusted gap."""
        return bool(self.split and self.split.clear)


class PayBand(Result):
    shares: dict[str, float]


class PayCategory(Result):
    name: str
    gaps: list[PayGap]
    """Those within this category."""
    flagged: bool
    """Whether some group's mean gap in basic pay is 5% or more."""


class Pay(Result):
    id: str | None = None
    spec: PaySpec
    rows: RowAccount
    notices: list[Notice]
    reference: str
    """The group whose pay each gap is a share of."""
    gaps: list[PayGap]
    """One for each other group."""
    receiving: dict[str, Estimate]
    """By group, the share that gets variable pay."""
    quartiles: list[PayBand]
    """Each group's `shares` of four equal bands of basic pay, the lowest first."""
    other_quartiles: dict[str, list[PayBand]]
    """The same by `total`, `hourly` and `hourly_total` pay."""
    categories: list[PayCategory]
    """The gaps within each category of workers."""
    cost_to_close: float | None = None
    """Of all the raises."""
    cost_share: float | None = None
    """That cost over the sum of all basic pay."""
    raised_to: str | None = None
    """The group whose level the raises bring the others to."""
    well_under: dict[str, int] = Field(default_factory=dict)
    """By group, how many rows are paid well under what is expected."""
    versions: dict[str, str]


class PaidPerson(Result):
    row: int
    """Among the file's rows of data, counted from 1."""
    identifier: str | None
    group: str
    category: str | None
    pay: float
    expected: float
    well_under: bool
    raise_by: float


class PayRecord(Pay):
    people: list[PaidPerson] = Field(default_factory=list)
    """Those who get a raise or are paid well under expectation. Only their export shows them."""
