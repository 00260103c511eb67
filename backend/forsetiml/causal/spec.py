"""What the user knows about the columns, and what they marked on the graph."""

from pydantic import Field

from forsetiml.schema import Spec


class ColumnLink(Spec):
    source: str
    target: str

    @property
    def ends(self) -> frozenset[str]:
        return frozenset((self.source, self.target))

    def __str__(self) -> str:
        return f"{self.source!r} → {self.target!r}"


class CausalConstraints(Spec):
    """Knowledge that discovery must obey. Changing it means learning the graph again."""

    forbidden: list[ColumnLink] = Field(default_factory=list)
    required: list[ColumnLink] = Field(default_factory=list)
    tiers: list[list[str]] = Field(default_factory=list)
    """Columns from earliest to latest: none causes a column of an earlier tier."""
    omitted: list[str] = Field(default_factory=list)
    """Columns left out of the graph and of the effects."""


class CausalSpec(Spec):
    constraints: CausalConstraints = CausalConstraints()
    added: list[ColumnLink] = Field(default_factory=list)
    """Edges that the user drew, or whose direction they set, after discovery."""
    removed: list[ColumnLink] = Field(default_factory=list)
    """Pairs that the user unlinked after discovery, in both directions."""
    proxies: list[str] = Field(default_factory=list)
    """Columns that stand in for the group, so that no path through them is acceptable."""
    resolving: list[str] = Field(default_factory=list)
    """Columns through which the group may acceptably influence the outcome."""
    effort: str | None = None
    """The numeric column that measures effort; by default the one closest to the outcome."""
    threshold: float | None = Field(default=None, ge=0.01, le=1)
    """The weakest edge that is drawn; by default it suits the number of rows."""
    seed: int = Field(default=0, ge=0)
