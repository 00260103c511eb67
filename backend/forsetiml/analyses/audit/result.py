"""What an audit answers: a key for each part, and the words that they have for their numbers."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, get_origin, get_type_hints

from pydantic import Field, computed_field, create_model

from forsetiml.analyses.audit.part import Compared, Part
from forsetiml.analyses.audit.parts import PARTS
from forsetiml.present.report import Finding

_LEADING = ("all_decided", "statistical_parity", "cutoff", "assumptions", "adjusted")
"""The codes or topics that come first: parity, with what it assumed and left out."""
_LEVELS = ("disparity", "inconclusive", "within_tolerance", "caution", "note")


def _key(measure: Callable[..., Any]) -> tuple[Any, Any]:
    """Each has a default, so that an audit that was stored without the part still opens."""
    kind = get_type_hints(measure)["return"]
    if (container := get_origin(kind)) in (list, dict):
        return kind, Field(default_factory=container)
    return kind | None, None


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

    def parts(self) -> Iterator[tuple[Part[Any], Any]]:
        """Those that are not absent, each with what it found."""
        return ((part, found) for part in PARTS if (found := part.of(self)))

    @computed_field  # type: ignore[prop-decorator]
    @property
    def findings(self) -> list[Finding]:
        """In plain words, the most serious first."""
        said = [each for part, found in self.parts() for each in part.findings(self, found)]
        return sorted(said, key=_rank)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def captions(self) -> dict[str, str]:
        """Plain sentences: by rate or metric id, for the groups' `share`, and the `subject`."""
        said = [part.captions(self, found) for part, found in self.parts()]
        return {name: text for captions in said for name, text in captions.items()}


def _rank(finding: Finding) -> int:
    leading = (at for at, name in enumerate(_LEADING) if name in (finding.code, finding.topic))
    return next(leading, len(_LEADING) + _LEVELS.index(finding.level))
