"""The report of an audit, put together from what its parts say."""

from collections import defaultdict
from dataclasses import replace

from forsetiml.analyses.audit.parts import PARTS
from forsetiml.analyses.audit.parts.groups import PAIR_CAPTIONS
from forsetiml.analyses.audit.result import Audit, once_if_common
from forsetiml.analyses.audit.spec import AuditSpec
from forsetiml.present.assessment_tables import absences, meanings, title_of
from forsetiml.present.report import (
    Block,
    Figure,
    Origin,
    Paragraph,
    Report,
    ResultTable,
    Section,
    stacked,
)
from forsetiml.present.sections import absent_section, provenance_section, terms_section
from forsetiml.present.settings import format_value, list_settings

_FIRST = ("figures", "comparisons", "groups")
"""The sections that stand above those that an option brings."""


def audit_title(spec: AuditSpec) -> str:
    roles = spec.roles
    at = "" if spec.cutoff is None else f" at cutoff {format_value(spec.cutoff)}"
    judged = roles.decision or roles.score or roles.target
    subject = (
        f"{judged} by group probabilities" if spec.group_probability else roles.by_groups(judged)
    )
    return f"Audit of {subject}{at}"


def audit_report(audit: Audit, origin: Origin) -> Report:
    spec, cutoff = audit.spec, audit.cutoff
    more = {
        "Cutoff": cutoff
        and f"{format_value(cutoff.value)} ({'set' if cutoff.origin == 'set' else 'assumed'})",
        "Scores may be probabilities": spec.probabilities if spec.roles.score else None,
        "Period": spec.every if spec.time else None,
        "An inconclusive verdict": spec.inconclusive if spec.gated() else None,
        "Models read the sensitive columns": None,
    }
    sections, tables = present_parts(audit)
    return Report(
        kind="audit",
        origin=origin,
        rows=audit.rows.used,
        lead=[Paragraph(audit.captions["subject"])],
        findings=audit.findings,
        sections=[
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
    if audit.by_column:
        return _side_by_side({name: present_parts(own) for name, own in audit.by_column.items()})
    blocks: dict[str, list[Block]] = defaultdict(list)
    below: dict[str, list[Block]] = defaultdict(list)
    tables: dict[str, ResultTable] = {}
    figures: list[Figure] = []
    for part, found in sorted(audit.parts(), key=lambda each: not each[0].asked_for):
        tables |= (own := part.tables(audit, found))
        shown = [table for name, table in own.items() if name not in part.export_only]
        blocks[part.heading or part.title] += part.charts(audit, found)
        below[part.heading or part.title] += shown
        figures += part.figures(audit, found)
    captions = audit.captions
    of_metrics = {
        name: Figure(title_of(name), audit.metrics[name], "number", caption)
        for name, caption in captions.items()
        if name in audit.metrics
    }
    of_pair = [of_metrics.pop(name) for name in PAIR_CAPTIONS if name in of_metrics]
    figures += [] if audit.stages else of_pair  # which would pool the rows of all stages
    ids = {part.heading or part.title: part.name for part in reversed(PARTS)}
    sections = [
        Section("Headline figures", figures, "figures"),
        *(Section(title, held + below[title], ids[title]) for title, held in blocks.items()),
        Section("From person to person", list(of_metrics.values()), "individuals"),
    ]
    sections.sort(key=lambda each: (*_FIRST, each.id).index(each.id))
    return [section for section in sections if section.blocks], tables


def _side_by_side(
    by_column: dict[str, tuple[list[Section], dict[str, ResultTable]]],
) -> tuple[list[Section], dict[str, ResultTable]]:
    """Each section once for each sensitive column, and each table with the rows of them all."""
    sections = [
        replace(each, title=f"{each.title}: {column}", about=column) if column else each
        for column, each in once_if_common({name: own[0] for name, own in by_column.items()})
    ]
    order = [each.id for own, _ in by_column.values() for each in own]
    sections.sort(key=lambda each: order.index(each.id))
    named: dict[str, dict[str, ResultTable]] = defaultdict(dict)
    for column, (name, table) in once_if_common(
        {column: list(own.items()) for column, (_, own) in by_column.items()}
    ):
        named[name][column] = table
    tables = {}
    for name, own in named.items():
        first, *others = own.values()
        if "" in own:
            tables[name] = first
        elif all(each.columns == first.columns for each in others):
            notes = dict.fromkeys(note for each in own.values() for note in each.notes)
            tables[name] = replace(stacked(first.title, "Sensitive column", own), notes=[*notes])
        else:
            tables |= {f"{name}_{at}": each for at, each in enumerate(own.values(), 1)}
    return sections, tables


def not_measured(audit: Audit) -> Section:
    titles = {part.name: part.title for part in PARTS if part.measure}
    return absent_section(absences(audit, titles))
