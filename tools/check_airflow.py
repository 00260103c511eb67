"""Runs the example DAG with `airflow dags test`, and compares it with `forsetiml study`.

Usage: python tools/check_airflow.py AIRFLOW_ENVIRONMENT
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from forsetiml.tables.samples.lending import lending_sample

DAGS = Path(__file__).parents[1] / "examples" / "airflow"
STUDY = (
    "--target loan_status --favorable approved --sensitive gender --ignore model_score "
    "--ignore model_decision --model xgboost --model logistic_regression --folds 2"
)


def main(airflow: Path, folder: Path) -> None:
    settings = {
        **os.environ,
        "AIRFLOW_HOME": str(folder / "airflow"),
        "AIRFLOW__CORE__DAGS_FOLDER": str(DAGS.resolve()),
        "AIRFLOW__CORE__LOAD_EXAMPLES": "False",
        "AIRFLOW__LOGGING__LOGGING_LEVEL": "WARNING",
        "FORSETIML_HOME": str(folder / "home"),
        "FORSETIML_DATABASE_URL": "",
        "FORSETIML_DASK_SCHEDULER": "",
        "FORSETIML_PYTHON": sys.executable,
    }
    data, study = folder / "loans.csv", folder / "study.toml"
    data.write_bytes(lending_sample())
    command = [sys.executable, "-m", "forsetiml", "study", str(data), *STUDY.split()]
    expected = json.loads(
        subprocess.check_output([*command, "--save", study, "--json"], env=settings)
    )

    paths = json.dumps({"study": str(study), "data": str(data), "folder": str(folder / "out")})
    for arguments in (["db", "migrate"], ["dags", "test", "forsetiml_study", "--conf", paths]):
        subprocess.run([airflow / "bin" / "airflow", *arguments], env=settings, check=True)
    if json.loads((folder / "out" / "result.json").read_bytes())["arms"] != expected["arms"]:
        sys.exit("The DAG's numbers differ from the command's.")
    print(f"The DAG and the command agree on all {len(expected['arms'])} arms.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]).resolve(), Path(temporary))
