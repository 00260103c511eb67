"""An audit as tables."""

from forsetiml.analyses.audit.adverse_impact import ImpactTable
from forsetiml.analyses.audit.proxies import Proxies
from forsetiml.analyses.audit.result import Audit
from forsetiml.analyses.audit.scan.subgroups import Scan
from forsetiml.analyses.audit.sweep import Sweep
from forsetiml.metrics.wording import Unit, named, rows
from forsetiml.present.assessment_tables import assessment_tables, title_of, utility_table
from forsetiml.present.report import Cell, Column, ResultTable


def audit_tables(audit: Audit) -> dict[str, ResultTable]:
    tables = assessment_tables(audit)
    if audit.utility:
        tables["utility"] = utility_table(audit.utility)
    if audit.sweep:
        tables["cutoffs"] = _cutoffs(audit.sweep)
    if audit.scan and audit.scan.subgroups:
        tables["subgroups"] = _subgroups(audit.scan)
    if audit.proxies:
        tables["proxies"] = _proxies(audit.proxies)
    impact = impact_tables(audit)
    if audit.adverse_impact and impact:
        tables["adverse_impact"] = _all_impacts(impact, audit.adverse_impact.choices)
    return tables | impact


def impact_tables(audit: Audit) -> dict[str, ResultTable]:
    tables = audit.adverse_impact.tables if audit.adverse_impact else []
    return {f"{table.basis}_by_{table.by}": _impact(table) for table in tables}


def _impact(table: ImpactTable) -> ResultTable:
    known: list[list[Cell]] = [
        [category.name, category.n, category.selected, category.rate, category.impact_ratio]
        for category in table.categories
    ]
    reference = f"Ratios are against {named(table.reference)}. " if table.reference else ""
    return ResultTable(
        table.title,
        [
            Column("Category"),
            Column("People", "count"),
            Column("Selected" if table.basis == "selection" else "Better than the median", "count"),
            Column(f"{table.basis.capitalize()} rate", "percent"),
            Column("Impact ratio", "number"),
        ],
        [*known, ["(unknown)", table.unknown, None, None, None]],
        [f"{reference}People of unknown category are left out of the ratios."],
    )


def _all_impacts(tables: dict[str, ResultTable], choices: list[str]) -> ResultTable:
    """One file to hand over; the page prints the tables one by one."""
    return ResultTable(
        "All adverse-impact tables",
        [
            Column("Table"),
            Column("Category"),
            Column("People", "count"),
            Column("Selected", "count"),
            Column("Rate", "percent"),
            Column("Impact ratio", "number"),
        ],
        [[table.title, *row] for table in tables.values() for row in table.rows],
        choices,
    )


def _cutoffs(sweep: Sweep) -> ResultTable:
    series = {
        **{title_of(name): values for name, values in sweep.overall.items()},
        **{f"{title_of(name)} gap": values for name, values in sweep.gaps.items()},
        title_of("disparate_impact"): sweep.disparate_impact,
    }
    return ResultTable(
        "Other cutoffs",
        [Column("Cutoff", "exact"), *(Column(title, "number") for title in series)],
        [list(row) for row in zip(sweep.cutoffs, *series.values(), strict=True)],
    )


def _subgroups(scan: Scan) -> ResultTable:
    unit: Unit = "percent" if scan.subgroups[0].is_rate else "number"
    return ResultTable(
        "Subgroups that stand out",
        [
            Column("Subgroup"),
            Column("Measure"),
            Column("Rows", "count"),
            Column("In the subgroup", unit),
            Column("Everyone else", unit),
        ],
        [
            [each.description, each.measure_title.capitalize(), each.n, each.value, each.others]
            for each in scan.subgroups
        ],
        [
            f"Searched on {rows(scan.searched_rows)} and confirmed on {scan.confirming_rows:,} "
            "others, which all these numbers come from. A difference may have a legitimate cause."
        ],
    )


def _proxies(proxies: Proxies) -> ResultTable:
    found = [("(all together)", proxies.together), *((e.column, e) for e in proxies.columns)]
    return ResultTable(
        "Columns that reveal the group",
        [Column("Column"), Column("AUC", "number"), Column("Best reveals"), Column("Proxy")],
        [[name, each.auc, each.group, "Yes" if each.notable else ""] for name, each in found],
        [
            f"Measured on {rows(proxies.held_out_rows)} that were not learned from. An AUC of 0.5 "
            "is a coin toss, and 1 is certainty."
        ],
    )
