"""Small home folders as each stored format left them, with the answers that they gave then.

`python -m tests.storage.stored_homes FORMAT` writes this version's. An archive of a released
format is never written again.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from forsetiml.tables.sample import LENDING_ROLES, lending_sample
from tests.servers import connected, serving

FOLDER = Path(__file__).with_name("homes")
ARCHIVES = sorted(FOLDER.glob("format_*.zip"))
ROWS = b"".join(lending_sample().splitlines(keepends=True)[:501])
ROLES = LENDING_ROLES.model_dump(mode="json")
FEW_TREES = {"n_estimators": 5}


def unpack(archive, home):
    shutil.unpack_archive(archive, home)
    return json.loads((home / "answers.json").read_bytes())


def fill(api):
    """One of everything that can be stored. Returns the requests that read it back."""
    dataset = api.upload("loans.csv", ROWS, ROLES)
    at = f"/datasets/{dataset['id']}"
    reads = [["GET", f"{at}{part}", None] for part in ("", "/rows", "/causal")]

    def start(path, **spec):
        started = api.post(path, {"dataset_id": dataset["id"], "spec": {"roles": ROLES, **spec}})
        job = api.finish(started.get("job", started))
        reads.append(["GET", f"{path}/{job['analysis_id']}", None])

    scored = {"ignore": ["model_decision"], "score": "model_score", "favorable_score": "high"}
    impact = {"sex": "gender", "race": "ethnicity"}
    start("/audits", roles=ROLES | scored, cutoff=0.5, adverse_impact=impact)
    start("/studies", models=["logistic_regression"], folds=2)
    start(
        "/searches",
        notion="statistical_parity",
        max_gap=0.1,
        budget=4,
        models=["logistic_regression"],
    )
    methods = ("reweighing", "prejudice_remover", "group_thresholds")
    experiment = api.train(dataset, *methods, parameters=FEW_TREES)
    amounts = {**ROLES, "problem": "regression", "target": "income", "favorable": []}
    regression = api.train({**dataset, "roles": amounts}, "quantile_matching", parameters=FEW_TREES)
    for each in (experiment, regression):
        reads.append(["GET", f"/experiments/{each['id']}", None])
        reads.extend(["GET", f"/runs/{run['id']}", None] for run in each["runs"])

    api.request("PUT", f"{at}/causal", json={})
    while not (causal := api.post(f"{at}/causal/advance")).get("analysis"):
        api.finish(causal["job"])
    run = f"/runs/{experiment['runs'][0]['id']}"
    decided = api.finish(
        api.request("POST", f"{run}/predictions", files={"file": ("new.csv", ROWS)})
    )
    reads.append(["GET", f"/predictions/{decided['analysis_id']}", None])
    for part, body in {
        "map": None,
        "metrics": {"distance": "euclidean"},
        "counterfactuals": None,
        "recourse": {"mutable": [{"column": "income"}]},
    }.items():
        api.finish(api.post(f"{run}/individuals/{part}", body)["job"])
        reads.append(["POST", f"{run}/individuals/{part}", body])
    return dataset, reads


def write(number):
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        with serving(home, FORSETIML_WORKERS="1") as url, connected(url) as api:
            dataset, reads = fill(api)
            answers = [[*read, api.request(*read[:2], json=read[2])] for read in reads]
            # The server stops with this job unfinished.
            spec = {"roles": ROLES, "model": "logistic_regression"}
            later = [{"steps": [{"method": "grid_search"}]}]
            api.post(
                "/experiments", {"dataset_id": dataset["id"], "spec": spec, "mitigations": later}
            )
        (home / "answers.json").write_text(json.dumps(answers))
        shutil.make_archive(FOLDER / f"format_{number}", "zip", home)


if __name__ == "__main__":
    write(int(sys.argv[1]))
