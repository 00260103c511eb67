"""The report of an audit."""

from forsetiml.analyses.audit.result import PART_TITLES, Audit
from forsetiml.present.assessment_tables import absences, meanings, title_of
from forsetiml.present.audit_charts import group_charts, notion_chart, score_charts
from forsetiml.present.audit_tables import audit_tables, impact_tables
from forsetiml.present.report import Block, Figure, Origin, Paragraph, Report, ResultTable, Section
from forsetiml.present.sections import absent_section, provenance_section, terms_section
from forsetiml.present.settings import format_value, list_settings
from forsetiml.tables.roles.spec import Roles


def audit_title(roles: Roles) -> str:
    return f"Audit of {roles.by_groups(roles.decision or roles.score or roles.target)}"


def audit_report(audit: Audit, origin: Origin) -> Report:
    spec, cutoff = audit.spec, audit.cutoff
    more = {
        "Cutoff": cutoff
        and f"{format_value(cutoff.value)} ({'set' if cutoff.origin == 'set' else 'assumed'})",
        "Scores may be probabilities": spec.probabilities if spec.roles.score else None,
        "Models read the sensitive columns": None,
    }
    tables = audit_tables(audit)

    def among(*names: str) -> list[ResultTable]:
        return [tables[name] for name in names if name in tables]

    figures = [
        Figure(title_of(name), estimate, "number", caption)
        for name, caption in audit.captions.items()
        if (estimate := audit.metrics.get(name))
    ]
    choices = audit.adverse_impact.choices if audit.adverse_impact else []
    scores: list[Block] = [*score_charts(audit)]
    if scores and audit.curves and len(audit.curves.groups) < len(audit.groups):
        scores.insert(
            0, Paragraph("Lines are drawn for the two compared groups and the largest others.")
        )
    by_group = among("groups", "error_rates", "predictive_values", "accuracy", "confusion")
    met = [notion_chart(audit)] if len(audit.notions) > 1 else []
    settings = list_settings(spec, more)
    return Report(
        kind="audit",
        origin=origin,
        rows=audit.rows.used,
        lead=[Paragraph(audit.captions["subject"])],
        findings=audit.findings,
        sections=[
            Section("Headline figures", figures),
            Section(
                "Groups", [Paragraph(audit.captions["share"]), *group_charts(audit), *by_group]
            ),
            Section(
                "Adverse impact",
                [
                    *(Paragraph(each, aside=True) for each in choices),
                    *impact_tables(audit).values(),
                ],
            ),
            Section("Notions and metrics", [*met, *among("notions", "metrics", "utility")]),
            Section("Scores" if audit.sweep else "Amounts", scores),
            Section("Subgroups and proxies", among("subgroups", "proxies")),
            absent_section(absences(audit, PART_TITLES)),
            terms_section(meanings(audit)),
            provenance_section(origin, audit.rows, audit.notices, settings, audit.versions),
        ],
        tables=tables,
    )
