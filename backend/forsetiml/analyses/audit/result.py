"""What an audit answers: a key for each part, and the words that they have for their numbers."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar, get_origin, get_type_hints

from pydantic import Field, computed_field, create_model

from forsetiml.analyses.audit.part import Compared, Part
from forsetiml.analyses.audit.parts import PARTS
from forsetiml.analyses.audit.parts.groups import subject_of
from forsetiml.present.report import Finding
from forsetiml.tables.roles.problem import CROSSING

T = TypeVar("T")

_LEADING = (
    {"gate"},
    {
        "end_to_end",
        "stage_disparities",
        "pooling_misleads",
        "segment_disparities",
        "alert",
        "change",
        "uneven_classes",
    },
    {"all_decided"},
    {"hidden_gap"},
    {"statistical_parity"},
    {"group_probabilities", "challenger"},
    {"cutoff"},
    {"assumptions"},
    {"reversed_gap", "period_stands_out"},
    {"shortfall"},
    {"segments", "periods"},
    {"adjusted"},
)
"""The codes or topics that come first: what overturns the pooled answer, then parity, with what
it assumed and left out."""
_LEVELS = ("disparity", "inconclusive", "within_tolerance", "caution", "note")


def _key(measure: Callable[..., Any]) -> tuple[Any, Any]:
    """Each has a default, so that an audit that was stored without the part still opens."""
    kind = get_type_hints(measure)["return"]
    about = (measure.__globals__["__doc__"] or "").partition("\n")[0]
    if (container := get_origin(kind)) in (list, dict):
        return kind, Field(default_factory=container, description=about)
    return kind | None, Field(None, description=about)


if TYPE_CHECKING:

    class _Measured(Compared, extra="allow"):
        def __getattr__(self, part: str) -> Any: ...
else:
    _Measured = create_model(
        "_Measured",
        __base__=Compared,
        **{
            part.name: _key(part.measure)
            for part in PARTS
            if part.measure and part.name not in Compared.model_fields
        },
    )


class Audit(_Measured):
    """A part that is None or empty has its reason in `absent`, under its own name."""

    by_column: dict[str, "Audit"] = Field(default_factory=dict)
    """Where several sensitive columns are audited each on its own, their whole audits, the most
    serious first. The other keys then hold all columns' comparisons, and else the first's."""

    def each(self) -> dict[str, "Audit"]:
        """`by_column`, or else this audit under the name of its groups' column."""
        return self.by_column or {CROSSING.join(self.spec.roles.sensitive): self}

    def mildness(self) -> tuple[int, float]:
        """Sorts the audits of several columns: by the worst finding, then by the widest gap."""
        level = min(
            (_LEVELS.index(each.level) for each in self._about_groups()), default=len(_LEVELS)
        )
        return level, -(self.gap("statistical_parity").value or 0)

    def parts(self) -> Iterator[tuple[Part[Any], Any]]:
        """Those that are not absent, each with what it found."""
        meaningful = (part for part in PARTS if part.neutral or not self.is_neutral)
        return ((part, found) for part in meaningful if (found := part.of(self)))

    @computed_field  # type: ignore[prop-decorator]
    @property
    def findings(self) -> list[Finding]:
        """In plain words, the most serious first."""
        said = self._about_groups()
        if self.folder:
            said.insert(1, self.folder.finding(self.rows.read, bool(self.spec.stage)))
        return said

    def _about_groups(self) -> list[Finding]:
        if self.by_column:
            of_columns = {column: audit._about_groups() for column, audit in self.by_column.items()}
            said = [
                each.model_copy(update={"title": column}) if column else each
                for column, each in once_if_common(of_columns)
            ]
            return sorted(said, key=_rank_among_columns)
        said = [each for part, found in self.parts() for each in part.findings(self, found)]
        return sorted(said, key=_rank)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def captions(self) -> dict[str, str]:
        """Plain sentences: by rate or metric id, for the groups' `share`, and the `subject`."""
        leading = next(iter(self.each().values()))
        said = [part.captions(leading, found) for part, found in leading.parts()]
        said.append({"subject": subject_of(self)})
        return {name: text for captions in said for name, text in captions.items()}


def once_if_common(of_columns: dict[str, list[T]]) -> Iterator[tuple[str, T]]:
    """Each item with its column. One that all the columns have comes once, without any."""
    first, *others = of_columns.values()
    common = [item for item in first if all(item in each for each in others)]
    for column, items in of_columns.items():
        yield from ((column, item) for item in items if item not in common)
    yield from (("", item) for item in common)


def _rank(finding: Finding) -> int:
    leading = (at for at, names in enumerate(_LEADING) if names & {finding.code, finding.topic})
    return next(leading, len(_LEADING) + _LEVELS.index(finding.level))


def _rank_among_columns(finding: Finding) -> int:
    """Leading disparities keep the order of their columns, which is that of their seriousness."""
    rank = _rank(finding)
    leads = finding.level == "disparity" and rank <= _LEADING.index({"statistical_parity"})
    return min(rank, 1) if leads else rank
