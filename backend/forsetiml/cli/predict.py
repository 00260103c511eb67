"""`forsetiml predict`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from forsetiml.cli.options import AsJson, RunId, TableFile
from forsetiml.cli.output import print_json, say, warn
from forsetiml.cli.session import follow, open_workbench
from forsetiml.errors import InputError
from forsetiml.tables.limits import MOST_REASONS, read_within_limit


def predict(
    run_id: RunId,
    source: TableFile,
    output: Annotated[Path, Option(dir_okay=False, help="The CSV file to write.")],
    reasons: Annotated[
        int,
        Option(
            min=0,
            max=MOST_REASONS,
            metavar="N",
            help="For each unfavorable decision, name the N columns that counted most against it.",
        ),
    ] = 0,
    as_json: AsJson = False,
) -> None:
    """Write a file's rows with a stored run's decision and score."""
    from forsetiml.workbench import predictions
    from forsetiml.workbench.analyses import delete_analysis

    if output.exists() and output.samefile(source.file):
        raise InputError("--output names the input file, which would be overwritten.")
    with open_workbench() as bench:
        job = predictions.start_prediction(
            bench,
            run_id,
            source.file.name,
            read_within_limit(source.file),
            source.read_options(),
            reasons,
        )
        try:
            follow(bench, job).raise_on_failure()
            result = predictions.get_prediction(bench, job.analysis_id)
            output.write_bytes(predictions.prediction_csv(bench, job.analysis_id))
        finally:
            delete_analysis(bench, job.analysis_id)  # the home folder keeps no copy of these rows
    if result.refit:
        warn(result.refit.message)
    for sentence in [*result.skipped, *result.notes]:
        warn(sentence)
    for column, count in result.unseen.items():
        warn(f"{column}: {count:,} values, absent or too rare in training, were read as missing.")
    if as_json:
        print_json(result)
    else:
        say(f"Wrote {result.rows:,} {'row' if result.rows == 1 else 'rows'} to {output}.")
