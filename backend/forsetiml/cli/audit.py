"""`forsetiml audit`"""

import sys
from importlib import import_module

from typer import Exit

from forsetiml.analyses.audit.spec import AuditSpec
from forsetiml.cli.audited_rows import AuditedRows
from forsetiml.cli.options import AsJson, HistoryName
from forsetiml.cli.output import point_to_report, print_json, say, show, warn
from forsetiml.cli.policy import Policy
from forsetiml.cli.session import follow, open_workbench

_LEFT_TO_THE_REPORT = ("predictive_values", "confusion")
"""Tables that would crowd the terminal."""
_MOST_PROXY_ROWS = 40
"""A wide table's would push the findings out of sight."""


def audit(
    source: AuditedRows,
    spec: AuditSpec,
    policy: Policy = None,
    name: HistoryName = None,
    as_json: AsJson = False,
) -> None:
    """Compare groups on recorded outcomes, or on decisions or scores that already exist."""
    from forsetiml.analyses.audit.parts.gate import reasons
    from forsetiml.analyses.audit.presenter import not_measured, present_parts
    from forsetiml.present.report import Paragraph
    from forsetiml.workbench import audits

    if spec.proxies:
        _load_xgboost_alone()
    with open_workbench() as bench:
        job = source.start_audit(bench, spec, name)
        follow(bench, job).raise_on_failure()
        result = audits.get_audit(bench, job.analysis_id).result
    assert result is not None
    for notice in result.notices:
        warn(notice.message)
    if as_json:
        print_json(result)
        if result.cutoff and result.cutoff.origin != "set":
            warn(result.cutoff.statement)
    else:
        say(f"Rows used: {result.rows.used:,} of {result.rows.read:,}.")
        show(Paragraph(result.captions["subject"]), *result.findings)
        sections, tables = present_parts(result)
        of_columns = [present_parts(own)[1] for own in result.by_column.values()] or [tables]
        crowding = [own.get(name) for own in of_columns for name in _LEFT_TO_THE_REPORT]
        proxies = [own.get("proxies") for own in of_columns]
        for section in (*sections, not_measured(result)):
            if section.id in ("figures", "individuals"):  # the findings and tables hold them
                continue
            # Tables have titles of their own.
            if section.about or any(block.kind == "paragraph" for block in section.blocks):
                show(Paragraph(section.title))
            for block in section.blocks:
                if block.kind == "table" and block in proxies:
                    show(block.first(_MOST_PROXY_ROWS))
                elif block not in crowding:
                    show(block)
        point_to_report("Charts", result.id)
    if result.gate and not result.gate.passed:
        for column, own in result.each().items():
            for reason in reasons(own, own.gate):
                warn(f"Failed on {reason}" + f" (By {column}.)" * bool(result.by_column))
        raise Exit(1)


def _load_xgboost_alone() -> None:
    """As where scikit-learn is not installed, since loading that takes as long as all the rest.

    XGBoost then lacks its scikit-learn wrappers, so this is only for a process that is ours alone.
    """
    if "sklearn" not in sys.modules:
        sys.modules["sklearn"] = None  # type: ignore[assignment]  # makes its import fail
        try:
            import_module("xgboost")
        finally:
            del sys.modules["sklearn"]
