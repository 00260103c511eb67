"""What the user knows about the columns, and what they marked on the graph."""

from typing import Annotated

from pydantic import Field

from forsetiml.options import Option
from forsetiml.schema import Spec


class ColumnLink(Spec):
    source: Annotated[str, Option(metavar="COL")]
    target: Annotated[str, Option(metavar="COL")]

    @property
    def ends(self) -> frozenset[str]:
        return frozenset((self.source, self.target))

    def __str__(self) -> str:
        return f"{self.source!r} → {self.target!r}"


class CausalConstraints(Spec):
    """Knowledge that discovery must obey. Changing it means learning the graph again."""

    forbidden: Annotated[list[ColumnLink], Option(metavar="COL->COL", flag="--forbid")] = []
    """Impossible edges."""
    required: Annotated[list[ColumnLink], Option(metavar="COL->COL", flag="--require")] = []
    """Known edges."""
    tiers: Annotated[list[list[str]], Option(metavar="COL,COL", flag="--tier")] = []
    """Tiers of columns, from earliest to latest: none causes a column of an earlier tier."""
    omitted: Annotated[list[str], Option(metavar="COL", flag="--omit")] = []
    """Columns left out of the graph and of the effects, though a run may read them."""


class CausalSpec(Spec):
    constraints: Annotated[CausalConstraints, Option(spread=True)] = CausalConstraints()
    added: Annotated[list[ColumnLink], Option(only=())] = []
    """Edges that the user drew, or whose direction they set, after discovery."""
    removed: Annotated[list[ColumnLink], Option(only=())] = []
    """Pairs that the user unlinked after discovery, in both directions."""
    proxies: Annotated[list[str], Option(metavar="COL", flag="--proxy")] = []
    """Columns that stand in for the group, so that no path through them is acceptable."""
    resolving: Annotated[list[str], Option(metavar="COL")] = []
    """Columns through which the group may acceptably influence the outcome."""
    effort: Annotated[str | None, Option(metavar="COL")] = None
    """The numeric column that measures effort; by default the one closest to the outcome."""
    threshold: float | None = Field(default=None, ge=0.01, le=1)
    """The weakest edge that is drawn; by default it suits the number of rows."""
    seed: int = Field(default=0, ge=0)
    """Seeds every random choice."""
