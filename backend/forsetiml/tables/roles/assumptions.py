"""Which rows an analysis counts and how, in the sentences that stand beside its first finding."""

from collections.abc import Iterable, Iterator

from forsetiml.tables.roles.notices import Notice
from forsetiml.tables.roles.problem import RowAccount
from forsetiml.tables.roles.spec import Roles
from forsetiml.tables.spelling import n_rows


def about_rows(roles: Roles, rows: RowAccount, notices: Iterable[Notice]) -> Iterator[str]:
    role_columns = (roles.target, roles.decision, roles.score, *roles.sensitive)
    for notice in notices:
        if notice.is_assumption or notice.column in role_columns:
            yield notice.message
    if rows.dropped:
        reasons = ", ".join(f"{count:,} for {reason}" for reason, count in rows.dropped.items())
        yield f"Of {n_rows(rows.read)}, some were left out: {reasons}."
