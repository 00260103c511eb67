"""`forsetiml recommend`"""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from forsetiml.cli.options import AsJson, Names
from forsetiml.cli.output import print_json, say, show
from forsetiml.cli.session import open_workbench
from forsetiml.metrics.wording import number, written
from forsetiml.present.report import Cell, Column, ResultTable

if TYPE_CHECKING:
    from forsetiml.knowledge.advice import Advice, MethodAdvice, Named

_COLUMNS = [Column("Method", is_code=True), Column("Why")]


def recommend(
    goal: Annotated[
        list[str],
        Option(
            metavar="ID",
            help="independence, separation, sufficiency, loss, individual or causal. "
            "Up to three, the most important first.",
        ),
    ],
    avoid: Annotated[
        Names,
        Option(metavar="ID", help="A limitation or conflict to rule out, such as transparency."),
    ] = None,
    problem: Annotated[
        Literal["classification", "regression"], Option(help="What the model predicts.")
    ] = "classification",
    notion: Annotated[
        str | None, Option(metavar="ID", help="A notion of one of the goals, to aim at.")
    ] = None,
    dataset: Annotated[
        str | None, Option(metavar="ID", help="A stored data set, for its base rates and runs.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Advise which methods to try and which metrics to watch."""
    from forsetiml.knowledge.intent import Intent
    from forsetiml.library import advice as library

    if dataset is None:
        advice: Advice = library.recommend(goal, avoid or [], problem=problem, notion=notion)
    else:
        from forsetiml.workbench import advice as use_case

        intent = Intent(problem=problem, goals=goal, avoid=avoid or [], notion=notion)
        with open_workbench() as bench:
            advice = use_case.recommend(bench, intent, dataset)
    if as_json:
        print_json(advice)
    else:
        _print_methods(advice)
        _print_measures(advice)
        _print_warnings(advice)


def _print_methods(advice: "Advice") -> None:
    for title, methods in [
        ("Methods, best first", advice.methods),
        ("Also fitting, but with no code in ForsetiML", advice.external),
    ]:
        if methods:
            show(ResultTable(title, _COLUMNS, [[*_advised(method)] for method in methods]))
    rows: list[list[Cell]] = [
        [method.id, method.why + _measured(method)] for method in advice.excluded
    ]
    show(ResultTable("Left out", _COLUMNS, rows))


def _advised(method: "MethodAdvice") -> list[str]:
    aim = f"\nRun `experiment` with --notion {method.notion}." if method.notion else ""
    drawbacks = f"\nDrawbacks: {_ids(method.drawbacks)}." if method.drawbacks else ""
    missing = f"\n{method.unavailable}" if method.unavailable else ""
    return [method.id, f"{method.why}{missing}{aim}{drawbacks}{_measured(method)}\n"]


def _measured(method: "MethodAdvice") -> str:
    if not (measured := method.measured):
        return ""
    shifts = [
        f"{shift.title} {written(shift.before.value, number)} "
        f"to {written(shift.after.value, number)}"
        for shift in (measured.fairness, measured.utility)
    ]
    return f"\nOn your data: {'; '.join([*shifts, *measured.flags])}."


def _print_measures(advice: "Advice") -> None:
    if advice.notions:
        say(f"Notions to watch: {_ids(advice.notions)}")
    if advice.metrics:
        say(f"Metrics to watch: {_ids(advice.metrics)}")
    for metric in advice.excluded_metrics:
        say(f"Not {metric.id}. {metric.why}")


def _print_warnings(advice: "Advice") -> None:
    for conflict in advice.goal_conflicts:
        pair = " and ".join(goal.id for goal in conflict.goals)
        say(f"\nThe goals {pair} can conflict. {conflict.reason or ''} {conflict.evidence}")
    for caution in advice.cautions:
        say(f"\n{caution}")
    if advice.unserved_goals:
        say(f"\nNo method remains for {_ids(advice.unserved_goals)}.")
    for change in advice.changes:
        options = [f"add --goal {change.add_goal.id}"] if change.add_goal else []
        options += [f"drop --avoid {drawback.id}" for drawback in change.allow]
        say(f"To bring back {_ids(change.methods)}: {' and '.join(options)}.")


def _ids(items: Iterable["Named"]) -> str:
    return ", ".join(item.id for item in items)
