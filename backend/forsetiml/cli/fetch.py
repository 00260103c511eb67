"""`forsetiml fetch`"""

import shlex
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from forsetiml.cli.options import AsJson, Names
from forsetiml.cli.output import print_json, progress_bar, say
from forsetiml.errors import InputError
from forsetiml.progress import listening


def fetch(
    name: Annotated[str, Argument(help="lending, payroll, adult or acs_income.")],
    output: Annotated[Path, Option(dir_okay=False, help="The CSV file to write.")],
    state: Annotated[
        Names, Option(metavar="CODE", help="A state of ACS Income, such as CA; by default all.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Write a sample, or download a public data set from openml.org."""
    from forsetiml.workbench import public_data

    if output.exists():
        raise InputError(f"{output} exists already. Name a new file.")
    with progress_bar() as draw, listening(draw):
        data = public_data.fetch(name, states=state or ())
    data.frame.to_csv(output, index=False)
    rows = len(data.frame)
    if as_json:
        print_json({"output": output, "rows": rows, "roles": data.roles, "credit": data.credit})
    else:
        say(f"Wrote {rows:,} rows to {output}. Source: {data.credit}. To audit it:")
        say(shlex.join(["forsetiml", "audit", str(output), *_as_options(data.roles)]))


def _as_options(roles: dict[str, Any]) -> list[str]:
    from forsetiml.options import as_list

    return [
        word
        for role, values in roles.items()
        for value in as_list(values)
        for word in (f"--{role}", value)
    ]
