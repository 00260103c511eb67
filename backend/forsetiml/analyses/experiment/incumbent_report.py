"""What a report says of the existing process, and of each run beside it."""

from collections.abc import Iterator, Mapping

from forsetiml.analyses.experiment.differences import unpaired_difference
from forsetiml.analyses.experiment.incumbent import Incumbent
from forsetiml.analyses.experiment.results import Run
from forsetiml.analyses.experiment.spec import EXISTING_MODEL, ExperimentSpec
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.paired import MeasureDifference
from forsetiml.metrics.wording import count, listed, number, with_interval
from forsetiml.present.assessment_tables import style_of, title_of, unit_of
from forsetiml.present.report import Cell, Column, Finding, MarkedEstimate, ResultTable, Row
from forsetiml.tables.numerals import format_number
from forsetiml.tables.spelling import quote

TITLE = "Existing process"
_MARK = "†"


def incumbent_assumptions(incumbent: Incumbent, spec: ExperimentSpec, rows: int) -> Iterator[str]:
    """`rows` is the number of test rows."""
    if incumbent.cutoff:
        yield f"For the existing process, on the training rows: {incumbent.cutoff.statement}"
    if incumbent.test_rows < rows:
        yield (
            f"The existing process decided {count(incumbent.test_rows)} of the {count(rows)} test "
            "rows. It is judged, and each run is compared with it, on those alone."
        )
    brier = incumbent.utility.get("brier")
    if spec.model == EXISTING_MODEL and brier and brier.value is None:
        yield (
            f"{quote(str(spec.roles.score or spec.roles.decision))} does not give every row a "
            "probability, so the runs' scores are chances of the outcome that were fitted to it on "
            "the training rows. That keeps its order, and their calibration is that of the fit."
        )


def incumbent_finding(
    incumbent: Incumbent, runs: Mapping[str, Run], quality: str, notion: str
) -> Finding:
    sentences = [
        f"The existing process has a {title_of(notion).lower()} gap of "
        f"{with_interval(incumbent.gap(notion), number)} on the test rows.",
        f"{title_of(quality)}: {with_interval(incumbent.utility[quality], style_of(quality))}.",
    ]
    narrower = [
        title
        for title, run in runs.items()
        if "degenerate" not in run.flags and better_side(incumbent, run, notion) == "second"
    ]
    if narrower:
        sentences.append(f"Beyond noise, the gap is narrower with {listed(narrower)}.")
        if costly := [
            title for title in narrower if better_side(incumbent, runs[title], quality) == "first"
        ]:
            sentences.append(f"{title_of(quality)} is clearly lower with {listed(costly)}.")
    elif any(_difference(incumbent, run, notion) for run in runs.values()):
        sentences.append("No run is shown to have a narrower gap.")
    level = incumbent.notions[notion].verdict if notion in incumbent.notions else "note"
    return Finding(code="incumbent", topic=notion, level=level, text=" ".join(sentences))


def incumbent_table(
    incumbent: Incumbent, runs: Mapping[str, Run], quality: str, notion: str
) -> ResultTable:
    def cells(run: Run, name: str) -> list[Cell]:
        if not (found := _difference(incumbent, run, name)):
            return [None, None]
        return [Estimate(value=found.second), _marked(found)]

    compared = {title: run for title, run in runs.items() if run.against_incumbent}
    cutoff, assumed = incumbent.cutoff, []
    if cutoff and cutoff.origin != "set":
        assumed = [f"The existing cutoff of {format_number(cutoff.value)} is an assumption."]
    own = [incumbent.gap(notion), None, incumbent.utility[quality], None, None]
    return ResultTable(
        "Each run beside the existing process",
        [
            Column("Run"),
            Column(f"{title_of(notion)} gap", "number"),
            Column("Change in gap", "number"),
            Column(title_of(quality), unit_of(quality)),
            Column(
                f"Change in {quality if quality == 'accuracy' else title_of(quality)}",
                "points" if unit_of(quality) == "percent" else "number",
            ),
            Column("Decisions changed", "percent"),
        ],
        [
            [TITLE, *own],
            *(
                [title, *cells(run, notion), *cells(run, quality), beside.decisions_changed]
                for title, run in compared.items()
                if (beside := run.against_incumbent)
            ),
        ],
        [
            f"Both decide the same {count(incumbent.test_rows)} test rows. {_MARK} marks a change "
            "that noise does not explain, for that run on its own.",
            *assumed,
        ],
        [Row(), *(Row(run=run.id) for run in compared.values())],
    )


def _difference(incumbent: Incumbent, run: Run, name: str) -> MeasureDifference | None:
    """A run is paired on the gaps that it was trained for. Another goes by the two intervals."""
    measures = run.against_incumbent.measures if run.against_incumbent else []
    paired = next((each for each in measures if each.id == name), None)
    if paired or name not in incumbent.notions or incumbent.test_rows != run.test_rows:
        return paired
    return unpaired_difference(name, incumbent.gap(name), run.gap(name))


def better_side(incumbent: Incumbent, run: Run, name: str) -> str | None:
    """The existing process is the first."""
    found = _difference(incumbent, run, name)
    return found.better if found else None


def _marked(found: MeasureDifference) -> Estimate:
    if found.better is None:
        return found.difference
    better = found.better == "second"
    return MarkedEstimate(
        **dict(found.difference), effect="better" if better else "worse", mark=_MARK
    )
