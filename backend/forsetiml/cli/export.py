"""`forsetiml export`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from forsetiml.cli.options import AsJson, RunId
from forsetiml.cli.output import print_json, say
from forsetiml.cli.session import open_workbench


def export(
    run_id: RunId,
    output: Annotated[Path, Option(dir_okay=False, help="The ONNX file to write.")],
    as_json: AsJson = False,
) -> None:
    """Write a stored run as one ONNX file, which decides with onnxruntime alone."""
    from forsetiml.workbench import runs

    with open_workbench() as bench:
        output.write_bytes(runs.exported_model(bench, run_id))
        checked = runs.get_run(bench, run_id).run.test_rows
    if as_json:
        print_json({"id": run_id, "output": output, "checked_rows": checked})
    else:
        say(f"Wrote {output}. In onnxruntime it decides all {checked:,} test rows as the run did.")
