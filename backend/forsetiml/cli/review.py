"""`forsetiml review`"""

import shlex
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from forsetiml import options
from forsetiml.analyses.review.spec import ReviewSpec
from forsetiml.cli.options import AsJson, HistoryName, TableFile
from forsetiml.cli.output import print_json, say, show, warn
from forsetiml.cli.session import follow, open_workbench, store_file
from forsetiml.cli.spec_options import SpecOptions
from forsetiml.errors import InputError

if TYPE_CHECKING:
    from forsetiml.analyses.review.completion import Completion

_OPTIONS = SpecOptions(ReviewSpec, options.Option())


def review(
    source: TableFile,
    spec: ReviewSpec,
    after: Annotated[
        str | None,
        Option(metavar="ID", help="Repeat this earlier review on FILE, and say what has changed."),
    ] = None,
    name: HistoryName = None,
    as_json: AsJson = False,
) -> None:
    """Say whether there is a problem, where, why, and what to do. Roles are suggested."""
    from forsetiml.analyses.review.completion import complete
    from forsetiml.analyses.review.presenter import QUESTIONS
    from forsetiml.present.report import Paragraph
    from forsetiml.workbench import reviews

    if after and spec != ReviewSpec():
        raise InputError("--after takes the roles and options of that review, so give no others.")
    with open_workbench() as bench:
        roles = reviews.review_result(bench, after).spec.roles if after else spec.roles
        reading = source.reading.for_analysis(roles, []).for_roles(roles)
        dataset = store_file(bench, source.file, reading, None)
        request = reviews.ReviewRequest(dataset_id=dataset.id, name=name, after=after)
        if not after:
            completion = complete(bench.table(dataset.id), dataset.columns, spec)
            if completion.open:
                raise InputError(f"{completion.doubts()}\n{_command(source, completion)}")
            if suggested := {name: completion.settings()[name] for name in completion.suggested}:
                warn(f"Suggested by the columns: {shlex.join(_OPTIONS.typed(suggested))}\n")
            request = request.model_copy(update={"spec": completion.spec})
        job = follow(bench, reviews.start_review(bench, request))
        if (report := reviews.get_review(bench, job.analysis_id).report) is None:
            job.raise_on_failure()
        result = reviews.review_result(bench, job.analysis_id)
    assert report is not None
    if as_json:
        print_json(result)
    else:
        show(
            Paragraph(report.heading.upper()),
            *report.lead,
            *report.findings,
            Paragraph(report.caveat),
        )
        for section in report.sections:
            if section.id in QUESTIONS and section.blocks:
                said = [block for block in section.blocks if isinstance(block, Paragraph)]
                show(Paragraph(section.title.upper()), *said)
        if any(action.code == "search" for action in result.actions):
            say("To search for that model, add --alternative.")
        say(
            f"The evidence and the memo: forsetiml report {result.id} --output review.docx "
            "(or .html)"
        )
    for failure in (task.failure for task in job.tasks if task.failure):
        warn(f"A part of the review failed. {failure.message}")
    if result.unfinished:
        raise Exit(1)


def _command(source: TableFile, completion: "Completion") -> str:
    reading = SpecOptions(type(source.reading), options.Option())
    known = [
        *reading.typed(source.reading.model_dump(exclude_defaults=True)),
        *_OPTIONS.typed(completion.settings()),
    ]
    unknown = {
        each.role: "COL" if each.role in ("target", "sensitive") else "VALUE"
        for each in completion.open
    }
    return shlex.join(["forsetiml", "review", str(source.file), *known, *_OPTIONS.typed(unknown)])
