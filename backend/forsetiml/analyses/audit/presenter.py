"""The report of an audit, put together from what its parts say."""

from collections import defaultdict

from forsetiml.analyses.audit.parts import PARTS
from forsetiml.analyses.audit.result import Audit
from forsetiml.present.assessment_tables import absences, meanings, title_of
from forsetiml.present.report import Block, Figure, Origin, Paragraph, Report, ResultTable, Section
from forsetiml.present.sections import absent_section, provenance_section, terms_section
from forsetiml.present.settings import format_value, list_settings
from forsetiml.tables.roles.spec import Roles


def audit_title(roles: Roles) -> str:
    return f"Audit of {roles.by_groups(roles.decision or roles.score or roles.target)}"


def audit_report(audit: Audit, origin: Origin) -> Report:
    spec, cutoff, captions = audit.spec, audit.cutoff, audit.captions
    more = {
        "Cutoff": cutoff
        and f"{format_value(cutoff.value)} ({'set' if cutoff.origin == 'set' else 'assumed'})",
        "Scores may be probabilities": spec.probabilities if spec.roles.score else None,
        "Models read the sensitive columns": None,
    }
    figures = [
        Figure(title_of(name), audit.metrics[name], "number", caption)
        for name, caption in captions.items()
        if name in audit.metrics
    ]
    sections, tables = present_parts(audit)
    return Report(
        kind="audit",
        origin=origin,
        rows=audit.rows.used,
        lead=[Paragraph(captions["subject"])],
        findings=audit.findings,
        sections=[
            Section("Headline figures", figures, "figures"),
            *sections,
            not_measured(audit),
            terms_section(meanings(audit)),
            provenance_section(
                origin, audit.rows, audit.notices, list_settings(spec, more), audit.versions
            ),
        ],
        tables=tables,
    )


def present_parts(audit: Audit) -> tuple[list[Section], dict[str, ResultTable]]:
    """Their sections, and all their tables by name."""
    blocks: dict[str, list[Block]] = defaultdict(list)
    tables: dict[str, ResultTable] = {}
    groups, *others = audit.parts()
    for part, found in [groups, *sorted(others, key=lambda each: not each[0].asked_for)]:
        tables |= (own := part.tables(audit, found))
        shown = [table for name, table in own.items() if name not in part.export_only]
        blocks[part.heading or part.title] += [*part.charts(audit, found), *shown]
    ids = {part.heading or part.title: part.name for part in reversed(PARTS)}
    return [Section(title, held, ids[title]) for title, held in blocks.items() if held], tables


def not_measured(audit: Audit) -> Section:
    titles = {part.name: part.title for part in PARTS if part.measure}
    return absent_section(absences(audit, titles))
