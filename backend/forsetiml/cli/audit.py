"""`forsetiml audit`"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Exit, Option

from forsetiml.cli.options import (
    AsJson,
    HistoryName,
    Names,
    RoleOptions,
    Seed,
    TableFile,
    panel,
)
from forsetiml.cli.output import print_json, print_table, say, warn
from forsetiml.cli.session import follow, open_workbench
from forsetiml.errors import InputError

if TYPE_CHECKING:
    from forsetiml.auditing.result import Audit

_LEFT_TO_THE_REPORT = ("cutoffs", "predictive_values", "confusion", "adverse_impact")
"""Tables that would crowd the terminal."""

_audited = panel("Existing decisions")
_judging = panel("Verdicts")
_impact = panel("Adverse impact (Local Law 144)")


@dataclass(frozen=True)
class ExistingDecisions:
    decision: Annotated[
        str | None, _audited("Decisions, or for regression predictions.", "COL")
    ] = None
    favorable_decision: Annotated[Names, _audited("A favorable decision.", "VALUE")] = None
    score: Annotated[str | None, _audited("Scores.", "COL")] = None
    favorable_score: Annotated[
        Literal["high", "low"] | None, _audited("Which end of the scores is favorable.")
    ] = None


@dataclass(frozen=True)
class ImpactOptions:
    sex: Annotated[str | None, _impact("The column of sex.", "COL")] = None
    race: Annotated[str | None, _impact("The column of race or ethnicity.", "COL")] = None
    exclude_small: Annotated[bool, _impact("Give no ratio to categories under 2%.")] = False

    def spec(self) -> dict[str, Any] | None:
        if self == ImpactOptions():
            return None
        if self.sex is None or self.race is None:
            raise InputError("The adverse-impact tables need both --sex and --race.")
        return vars(self)


def audit(
    source: TableFile,
    role_options: RoleOptions,
    existing: ExistingDecisions,
    impact: ImpactOptions,
    cutoff: Annotated[
        float | None, _audited("The least favorable score that is accepted.", "SCORE")
    ] = None,
    probabilities: Annotated[bool, _audited("Read scores from 0 to 1 as probabilities.")] = True,
    fail_on: Annotated[
        Names, _judging("Exit with 1 unless it is within tolerance.", "NOTION")
    ] = None,
    gap_tolerance: Annotated[float, _judging("The largest gap that is accepted.")] = 0.05,
    ratio_tolerance: Annotated[float, _judging("The lowest ratio that is accepted.")] = 0.8,
    scan: Annotated[bool, Option(help="Search for the subgroups that are treated worst.")] = True,
    proxies: Annotated[bool, Option(help="Measure which columns reveal the group.")] = True,
    name: HistoryName = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Compare groups on recorded outcomes, or on decisions or scores that already exist."""
    from forsetiml.auditing.gate import known_notions, tripped
    from forsetiml.auditing.spec import AuditSpec
    from forsetiml.workbench import audits

    spec = AuditSpec(
        roles=role_options.roles(
            **{role: given for role, given in vars(existing).items() if given}
        ),
        cutoff=cutoff,
        probabilities=probabilities,
        tolerances={"gap": gap_tolerance, "ratio": ratio_tolerance},
        adverse_impact=impact.spec(),
        scan=scan,
        proxies=proxies,
        seed=seed,
    )
    gates = known_notions(fail_on or [], spec.roles.problem)
    with open_workbench() as bench:
        dataset_id = source.store(bench, spec.roles)
        job = audits.start_audit(
            bench, audits.AuditRequest(dataset_id=dataset_id, name=name, spec=spec)
        )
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
        _print_audit(result)
    if reasons := tripped(result, gates):
        for reason in reasons:
            warn(f"Failed on {reason}")
        raise Exit(1)


def _print_audit(result: "Audit") -> None:
    from forsetiml.reports.assessment_tables import VERDICTS, absences
    from forsetiml.reports.audit_tables import audit_tables

    say(f"{result.captions['subject']} Rows used: {result.rows.used:,} of {result.rows.read:,}.\n")
    findings = [[VERDICTS.get(each.level, "Note"), each.text] for each in result.findings]
    print_table("Findings", ["Verdict", "Finding"], findings)
    for name, table in audit_tables(result).items():
        if name in _LEFT_TO_THE_REPORT:
            continue
        # Beside a single column of numbers there is room for the interval on the same line.
        gap = " " if len(table.columns) == 2 else "\n"
        rows = [
            [f"{cell.text}{gap}({cell.interval})" if cell.interval else cell.text for cell in row]
            for row in table.shown()
        ]
        print_table(table.title, [column.title for column in table.columns], rows)
        for note in table.footnotes():
            say(f"{note}\n")
    for choice in result.adverse_impact.choices if result.adverse_impact else []:
        say(choice)
    for reason, titles in absences(result).items():
        shown = ", ".join(titles[:3]) + (f" and {len(titles) - 3} more" if len(titles) > 3 else "")
        say(f"Not measured: {shown}. {reason}")
    say(f"\nRanges are 95% intervals. Charts: forsetiml report {result.id} --output report.html")
