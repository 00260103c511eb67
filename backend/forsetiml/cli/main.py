"""The `forsetiml` command. Commands import numerical code only when they run."""

import sys

import typer
from pydantic import ValidationError

from forsetiml.cli import (
    audit,
    causal,
    experiment,
    export,
    fetch,
    graph,
    history,
    pay,
    predict,
    recommend,
    recourse,
    report,
    review,
    search,
    serve,
    study,
)
from forsetiml.cli.option_groups import with_option_groups
from forsetiml.cli.output import warn
from forsetiml.errors import ForsetiError, InputError, NotFoundError, input_error_from
from forsetiml.memory import collect_less_often

COMMANDS = (
    serve.serve,
    fetch.fetch,
    review.review,
    recommend.recommend,
    audit.audit,
    pay.pay,
    causal.causal,
    experiment.experiment,
    study.study,
    study.rerun_study,
    predict.predict,
    export.export,
    recourse.recourse,
    search.search,
    search.keep,
    history.history,
    history.compare,
    report.report,
)

app = typer.Typer(
    help="A fairness workbench for decisions made about people from tables.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in COMMANDS:
    app.command()(with_option_groups(command))
app.add_typer(graph.app, name="graph")


def main(arguments: list[str] | None = None) -> None:
    """Exits with 0 when done, 1 for a tripped gate or a failed run, and 2 for bad input."""
    collect_less_often()
    try:
        app(arguments, prog_name="forsetiml")
    except (ForsetiError, ValidationError, OSError) as error:
        cause = input_error_from(error) if isinstance(error, ValidationError) else error
        warn(f"Error: {cause}")
        sys.exit(2 if isinstance(cause, InputError | NotFoundError | OSError) else 1)
