"""What an audit assumed and what it left out, in plain words."""

from collections.abc import Iterator

from forsetiml.analyses.audit.headline import (
    is_regression,
    judged_noun,
    main_rate,
    styles,
    uncounted_groups,
)
from forsetiml.analyses.audit.result import Audit
from forsetiml.metrics import wording
from forsetiml.metrics.assessment import GroupResult
from forsetiml.metrics.grouping import SMALL_GROUP
from forsetiml.metrics.wording import lacking, named
from forsetiml.tables.roles.assumptions import about_rows

_GROUPS_TOLD = 3


def assumptions(audit: Audit) -> Iterator[str]:
    yield from about_rows(audit.spec.roles, audit.rows, audit.notices)
    aside = uncounted_groups(audit)
    if unknown := aside["unknown"]:
        rows = wording.rows(sum(group.n for group in unknown))
        yield f"The group is not known in {rows}, which set no gap. {_fared(audit, unknown)}"
    if small := aside["small"]:
        text = lacking([group.name for group in small], f"under {SMALL_GROUP} rows")
        yield f"{text} Such groups are in every table, but set no gap. {_fared(audit, small)}"


def _fared(audit: Audit, groups: list[GroupResult]) -> str:
    """The lowest first, since those are what a gap without them could hide."""
    amounts, noun = is_regression(audit), judged_noun(audit)
    style, _ = styles(not amounts)
    rates = sorted((group.rates[main_rate(audit)].value or 0, group.name) for group in groups)
    told = ", ".join(f"{style(rate)} for {named(name)}" for rate, name in rates[:_GROUPS_TOLD])
    subject = f"mean {noun}" if amounts else f"rate of favorable {noun}s"
    return (
        f"The {subject} is {told}{', and no lower for the others' * (len(rates) > _GROUPS_TOLD)}."
    )
