"""What the reports of every kind have in common."""

from collections.abc import Iterable, Mapping, Sequence

from forsetiml.metrics.wording import count
from forsetiml.present.report import Block, Fact, Facts, Finding, Origin, Paragraph, Section
from forsetiml.tables.roles.notices import Notice
from forsetiml.tables.roles.problem import RowAccount


def with_assumptions(findings: Sequence[Finding], assumptions: Iterable[str]) -> list[Finding]:
    notes = [Finding(code="assumption", topic="assumptions", text=text) for text in assumptions]
    return [*findings[:1], *notes, *findings[1:]]


def facts(texts: Mapping[str, str]) -> Facts:
    return Facts([Fact(label, text) for label, text in texts.items()])


def absent_section(titles_by_reason: Mapping[str, Sequence[str]]) -> Section:
    blocks: list[Block] = [
        Paragraph(f"{', '.join(titles)}.", lead=reason, aside=True)
        for reason, titles in titles_by_reason.items()
    ]
    opening = Paragraph("These are unknown, which does not mean that they are met.")
    return Section("Not measured", blocks and [opening, *blocks], "absent")


def terms_section(meanings: Mapping[str, str]) -> Section:
    return Section("What the terms mean", [facts(meanings)], "terms")


def provenance_section(
    origin: Origin,
    rows: RowAccount | None,
    notices: Sequence[Notice],
    settings: Mapping[str, str],
    versions: Mapping[str, str],
) -> Section:
    """What someone needs to repeat the work. Whatever was not recorded is left out."""
    listed = [Fact("Data", origin.data_name), Fact("Data hash", origin.data_hash, is_code=True)]
    if rows:
        dropped = "\n".join(f"{count(n)}: {reason}" for reason, n in rows.dropped.items())
        listed += [
            Fact("Rows", f"{count(rows.read)} read, {count(rows.used)} used"),
            Fact("Rows dropped", dropped or "none"),
        ]
    listed += [
        Fact("About the columns", "\n".join(notice.message for notice in notices)),
        *facts(settings).facts,
        Fact("Versions", ", ".join(f"{name} {version}" for name, version in versions.items())),
        Fact("Record", origin.id or "", is_code=True),
    ]
    recorded = Facts([fact for fact in listed if fact.text])
    return Section("Data and settings", [recorded], "provenance")
