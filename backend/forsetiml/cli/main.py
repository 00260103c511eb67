"""The `forsetiml` command. It loads only what was typed, and after setting the process up."""

import sys
from pkgutil import resolve_name

import typer
from pydantic import ValidationError

from forsetiml.errors import ForsetiError, InputError, NotFoundError, input_error_from
from forsetiml.memory import collect_less_often
from forsetiml.schema import skip_field_docstrings

COMMANDS = {
    "serve": "serve",
    "fetch": "fetch",
    "review": "review",
    "recommend": "recommend",
    "audit": "audit",
    "pay": "pay",
    "causal": "causal",
    "experiment": "experiment",
    "study": "study",
    "rerun-study": "study",
    "predict": "predict",
    "export": "export",
    "recourse": "recourse",
    "search": "search",
    "keep": "search",
    "history": "history",
    "compare": "history",
    "report": "report",
}
"""By name, the module here that holds a function of that name."""


def application(typed: str | None = None) -> typer.Typer:
    """With only the command that was typed, if it is one, since building them all takes long."""
    from forsetiml.cli import graph
    from forsetiml.cli.option_groups import with_option_groups

    app = typer.Typer(
        help="A fairness workbench for decisions made about people from tables.",
        callback=lambda: None,  # without it, Typer takes a lone command for the whole program
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    for name in [typed] if typed in COMMANDS else COMMANDS:
        command = resolve_name(f"forsetiml.cli.{COMMANDS[name]}:{name.replace('-', '_')}")
        app.command()(with_option_groups(command))
    app.add_typer(graph.app, name="graph")
    return app


def main(arguments: list[str] | None = None) -> None:
    """Exits with 0 when done, 1 for a tripped gate or a failed run, and 2 for bad input."""
    collect_less_often()
    words = sys.argv[1:] if arguments is None else arguments
    typed = words[0] if words else None
    if arguments is None and typed != "serve" and "--help" not in words:
        skip_field_docstrings()
    from forsetiml.cli.output import warn

    try:
        application(typed)(arguments, prog_name="forsetiml")
    except (ForsetiError, ValidationError, OSError) as error:
        cause = input_error_from(error) if isinstance(error, ValidationError) else error
        warn(f"Error: {cause}")
        sys.exit(2 if isinstance(cause, InputError | NotFoundError | OSError) else 1)
