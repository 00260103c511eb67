"""What to audit, and how strictly."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from forsetiml.metrics.tolerances import NotionLimit, Tolerances
from forsetiml.options import Option, Seed, split_at_commas
from forsetiml.schema import Spec
from forsetiml.tables.roles.spec import EXISTING, Roles

_COMPARISONS = "Comparisons"
_VERDICTS = "Verdicts"

Every = Literal["week", "month", "quarter", "year"]
StraightLines = Annotated[
    bool,
    Option("Adjusts with straight lines only"),
    Field(description="Adjust by plain linear regression, even where bends change the answer."),
]


class AdverseImpactSpec(Spec):
    """The columns of the tables that New York City's Local Law 144 asks for."""

    sex: Annotated[str | None, Option("Column of sex", "COL")] = None
    """The column of sex."""
    race: Annotated[str | None, Option("Column of race or ethnicity", "COL")] = None
    """The column of race or ethnicity."""
    unknown: Annotated[
        list[str], Option("Unknown sex or race", "VALUE", only=("python", "settings"))
    ] = []
    """Values of either column that mean "not known", beside those of the roles."""
    exclude_small: Annotated[
        bool, Option("No ratio for categories under 2%", flag="--exclude-small/--no-exclude-small")
    ] = False
    """Give no impact ratio to categories under 2% of the people."""

    def columns(self) -> dict[Literal["sex", "race"], str]:
        given: dict[Literal["sex", "race"], str | None] = {"sex": self.sex, "race": self.race}
        return {role: name for role, name in given.items() if name}

    @model_validator(mode="after")
    def _names_a_column(self) -> Self:
        if not self.columns():
            raise ValueError("The tables need a column of sex, one of race or ethnicity, or both")
        return self


def probability_columns(pairs: list[str]) -> dict[str, str]:
    """By group."""
    found = {
        name.strip(): column for name, _, column in (str(pair).rpartition("=") for pair in pairs)
    }
    if "" in found or len(set(found.values())) < len(pairs):
        raise ValueError("Group probabilities are given as NAME=COL, each name and column once")
    return found


class AuditSpec(Spec):
    roles: Annotated[Roles, Option(panel="Roles", spread=True, optional=("sensitive",))]
    group_probability: Annotated[
        list[str], Option("Group probabilities", "NAME=COL", panel="Roles")
    ] = []
    """In place of sensitive columns: each group, with the column of its probability."""
    separately: Annotated[bool, Option("Each sensitive column on its own", panel=_COMPARISONS)] = (
        False
    )
    """Audit each sensitive column on its own, in place of crossing them."""
    within: Annotated[list[str], Option("Segments", "COL", panel=_COMPARISONS)] = []
    """Also compare within each value of these columns, such as job or branch."""
    stage: Annotated[str | None, Option("Stage column", "COL", panel=_COMPARISONS)] = None
    """The stage of a funnel, in a table with one row for each person and stage."""
    time: Annotated[str | None, Option("Date column", "COL", panel=_COMPARISONS)] = None
    """Also compare period by period, with alerts."""
    every: Annotated[Every, Option("Period", panel=_COMPARISONS)] = "month"
    """The length of a period."""
    order: Annotated[list[str], Option("Order of the values", "A,B,C", panel=_COMPARISONS)] = []
    """The values of a decision or outcome with several, the worst first."""
    challenger: Annotated[str | None, Option("Challenger column", "COL", panel=_COMPARISONS)] = None
    """A second column of decisions or scores, to compare row by row."""
    challenger_favorable: Annotated[
        list[str], Option("Challenger's favorable value", "VALUE", panel=_COMPARISONS)
    ] = []
    """Its favorable values, or high or low for scores; by default the current ones."""
    challenger_cutoff: Annotated[
        float | None, Option("Challenger's cutoff", "SCORE", panel=_COMPARISONS)
    ] = None
    """By default the current cutoff, or on another scale one that favors as many people."""
    cutoff: Annotated[float | None, Option("Cutoff", "SCORE", panel=EXISTING)] = None
    """Turns scores into decisions, in the file's units. A score equal to it is favorable."""
    probabilities: Annotated[bool, Option("Scores may be probabilities", unset="no")] = True
    """Read scores from 0 to 1 as probabilities, which percentiles, for one, are not."""
    tolerances: Annotated[Tolerances, Option(panel=_VERDICTS)] = Tolerances()
    """How large a gap may be before it is a disparity."""
    limits: Annotated[
        dict[str, NotionLimit],
        Option("Limits by notion", "NOTION[.ratio]=X", "--limit", panel=_VERDICTS),
    ] = {}
    """A notion's own tolerated gap or ratio. The gate covers each notion that has one."""
    fail_on: Annotated[list[str], Option("Gate", "NOTION", panel=_VERDICTS)] = []
    """Notions that must be within tolerance. Otherwise the gate fails and the command exits 1."""
    inconclusive: Annotated[
        Literal["pass", "fail"], Option("An inconclusive verdict", panel=_VERDICTS)
    ] = "fail"
    """What the gate does where there are too few rows to tell."""
    adverse_impact: Annotated[
        AdverseImpactSpec | None, Option(panel="Adverse impact (Local Law 144)")
    ] = None
    """Asks for the tables of New York City's Local Law 144."""
    scan: Annotated[bool, Option("Subgroups are scanned", unset="no")] = True
    """Search for the subgroups in which the gap between groups is widest."""
    proxies: Annotated[bool, Option("Proxies are measured", unset="no")] = True
    """Measure how well the other columns reveal the group."""
    drivers: Annotated[bool, Option("The gap in scores is split by column", unset="no")] = True
    """Split the gap in scores or predictions among the other columns."""
    straight_lines: StraightLines = False
    seed: Seed = 0

    _split_order = field_validator("order", mode="before")(split_at_commas)

    @model_validator(mode="before")
    @classmethod
    def _probabilities_are_the_sensitive_columns(cls, given: Any) -> Any:
        if not isinstance(given, dict) or not isinstance(given.get("group_probability"), list):
            return given
        if not (columns := list(probability_columns(given["group_probability"]).values())):
            return given
        roles = given.get("roles", {})
        if not isinstance(roles, Roles | dict):
            return given
        if dict(roles).get("sensitive") not in (None, [], columns):
            raise ValueError(
                "Group probabilities stand in place of sensitive columns, not beside them"
            )
        return given | {"roles": dict(roles) | {"sensitive": columns}, "separately": False}

    def asks_for_classes(self) -> bool:
        return self.roles.multiclass or bool(self.order)

    def tolerances_of(self, notion: str) -> Tolerances:
        own = self.limits.get(notion, NotionLimit())
        return self.tolerances.model_copy(update=own.model_dump(exclude_none=True))

    def gated(self) -> list[str]:
        return list(dict.fromkeys([*self.fail_on, *self.limits]))

    def slicing_columns(self) -> list[str]:
        return [*self.within, *filter(None, [self.stage, self.time])]

    def needed_columns(self) -> list[str] | None:
        """Those that the user named. None is all, where any of them can drop a row."""
        roles, impact = self.roles, self.adverse_impact
        if roles.missing == "drop":
            return None
        single = [
            roles.target,
            roles.decision,
            roles.score,
            roles.person,
            roles.weight,
            roles.count,
            self.challenger,
        ]
        several = [*roles.sensitive, *roles.legitimate, *roles.keep, *roles.where, *roles.no_answer]
        return [*filter(None, single), *several, *(impact.columns().values() if impact else [])]
