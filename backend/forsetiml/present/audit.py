"""The report of an audit."""

from forsetiml.analyses.audit.result import Audit
from forsetiml.metrics.wording import interval, number
from forsetiml.present.assessment_tables import absences, meanings, title_of
from forsetiml.present.audit_charts import group_charts, notion_chart, score_charts
from forsetiml.present.audit_tables import audit_tables, impact_tables
from forsetiml.present.page import Origin, Report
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
    return Report(
        template="audit.html",
        origin=origin,
        findings=audit.findings,
        tables=audit_tables(audit),
        details={
            "audit": audit,
            "figures": _figures(audit),
            "group_charts": group_charts(audit),
            "notion_chart": notion_chart(audit),
            "score_charts": score_charts(audit),
            "impact_tables": impact_tables(audit),
            "absences": absences(audit),
            "meanings": meanings(audit),
        },
        rows=audit.rows,
        notices=audit.notices,
        settings=list_settings(spec, more),
        versions=audit.versions,
    )


def _figures(audit: Audit) -> list[tuple[str, str, str, str]]:
    """The headline metrics: title, value, interval and sentence."""
    return [
        (
            title_of(name),
            "not defined" if estimate.value is None else number(estimate.value),
            interval(estimate, number),
            caption,
        )
        for name, caption in audit.captions.items()
        if (estimate := audit.metrics.get(name))
    ]
