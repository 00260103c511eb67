"""What to audit, and how strictly."""

from typing import Annotated

from pydantic import Field

from forsetiml.metrics.tolerances import Tolerances
from forsetiml.options import Option, Seed
from forsetiml.schema import Spec
from forsetiml.tables.roles.spec import EXISTING, AllRoles

StraightLines = Annotated[
    bool,
    Option("Adjusts with straight lines only"),
    Field(description="Adjust by plain linear regression, even where bends change the answer."),
]


class AdverseImpactSpec(Spec):
    """The columns of the tables that New York City's Local Law 144 asks for."""

    sex: Annotated[str, Option("Column of sex", "COL")]
    """The column of sex."""
    race: Annotated[str, Option("Column of race or ethnicity", "COL")]
    """The column of race or ethnicity."""
    unknown: Annotated[
        list[str], Option("Unknown sex or race", "VALUE", only=("python", "settings"))
    ] = []
    """Values of either column that mean "not known", beside those of the roles."""
    exclude_small: Annotated[
        bool, Option("No ratio for categories under 2%", flag="--exclude-small/--no-exclude-small")
    ] = False
    """Give no impact ratio to categories under 2% of the people."""


class AuditSpec(Spec):
    roles: AllRoles
    cutoff: Annotated[float | None, Option("Cutoff", "SCORE", panel=EXISTING)] = None
    """Turns scores into decisions, in the file's units. A score equal to it is favorable."""
    probabilities: Annotated[bool, Option("Scores may be probabilities", unset="no")] = True
    """Read scores from 0 to 1 as probabilities, which percentiles, for one, are not."""
    tolerances: Annotated[Tolerances, Option(panel="Verdicts")] = Tolerances()
    adverse_impact: Annotated[
        AdverseImpactSpec | None, Option(panel="Adverse impact (Local Law 144)")
    ] = None
    scan: Annotated[bool, Option("Subgroups are scanned", unset="no")] = True
    """Search for the subgroups that are treated worst."""
    proxies: Annotated[bool, Option("Proxies are measured", unset="no")] = True
    """Measure how well the other columns reveal the group."""
    drivers: Annotated[bool, Option("The gap in scores is split by column", unset="no")] = True
    """Split the gap in scores or predictions among the other columns."""
    straight_lines: StraightLines = False
    seed: Seed = 0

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
        ]
        several = [*roles.sensitive, *roles.legitimate, *roles.keep, *roles.where, *roles.no_answer]
        return [*filter(None, single), *several, *([impact.sex, impact.race] if impact else [])]
