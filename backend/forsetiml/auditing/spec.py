"""What to audit, and how strictly."""

from pydantic import Field

from forsetiml.metrics.assessment import Tolerances
from forsetiml.schema import Spec
from forsetiml.tables.roles import Roles


class AdverseImpactSpec(Spec):
    """The columns of the tables that New York City's Local Law 144 asks for."""

    sex: str
    race: str
    """The column of race or ethnicity."""
    unknown: list[str] = Field(default_factory=list)
    """Values of either column that mean "not known". Blanks, `?` and `NA` always do."""
    exclude_small: bool = False
    """Whether categories under 2% of the people lose their impact ratio."""


class AuditSpec(Spec):
    roles: Roles
    cutoff: float | None = None
    """Turns scores into decisions, in the file's units. A score equal to it is favorable."""
    probabilities: bool = True
    """False where scores between 0 and 1 are not probabilities, such as percentiles."""
    tolerances: Tolerances = Tolerances()
    adverse_impact: AdverseImpactSpec | None = None
    scan: bool = True
    """Whether to search for the subgroups that are treated worst."""
    proxies: bool = True
    """Whether to measure how well the other columns reveal the group."""
    seed: int = Field(default=0, ge=0, lt=2**31)
