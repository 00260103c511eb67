"""Small home folders as each stored format left them, with the answers that they gave then.

`python -m tests.storage.stored_homes format_2` writes this version's. An archive of a released
format is never written again.
"""

import io
import json
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from forsetiml.tables.samples.lending import LENDING_ROLES, lending_sample
from tests.servers import connected, serving

FOLDER = Path(__file__).with_name("homes")
ARCHIVES = sorted(FOLDER.glob("format_*.zip"))
ROWS = b"".join(lending_sample().splitlines(keepends=True)[:501])
ROLES = LENDING_ROLES.model_dump(mode="json")
FEW_TREES = {"n_estimators": 5}


def untidy_rows():
    """Three rows an applicant, withdrawals, unknown groups, a copy of the group, and a weight."""
    loans = pd.read_csv(io.BytesIO(ROWS)).sort_values("gender", kind="stable", ignore_index=True)
    person = np.arange(len(loans)) // 3
    loans["applicant_id"] = [f"A{number:03}" for number in person]
    loans["gender"] = loans["gender"].groupby(person).transform("first")
    loans["title"] = loans["gender"].map({"Female": "Ms", "Male": "Mr"})
    loans.loc[person % 9 == 0, ["gender", "title"]] = ["Prefer not to say", "Mx"]
    loans.loc[person % 13 == 1, ["gender", "title"]] = None
    loans.loc[::11, "loan_status"] = "withdrawn"
    loans["factor"] = 1 + person % 4 / 2
    return loans.to_csv(index=False, lineterminator="\n").encode()


HOMES = {
    "format_1": (ROWS, ROLES),
    "format_1_untidy": (untidy_rows(), ROLES | {"unprivileged": None}),
    "format_2": (untidy_rows(), ROLES | {"person": "applicant_id", "weight": "factor"}),
}
"""The table and the roles of each."""


def unpack(archive, home):
    shutil.unpack_archive(archive, home)
    return json.loads((home / "answers.json").read_bytes())


def fill(api, rows, roles):
    """One of everything that can be stored. Returns the requests that read it back."""
    dataset = api.upload("loans.csv", rows, roles)
    at = f"/datasets/{dataset['id']}"
    reads = [["GET", f"{at}{part}", None] for part in ("", "/rows", "/causal")]

    def start(path, **spec):
        started = api.post(path, {"dataset_id": dataset["id"], "spec": {"roles": roles, **spec}})
        job = api.finish(started.get("job", started))
        reads.append(["GET", f"{path}/{job['analysis_id']}", None])

    scored = {"ignore": ["model_decision"], "score": "model_score", "favorable_score": "high"}
    impact = {"sex": "gender", "race": "ethnicity"}
    start("/audits", roles=roles | scored, cutoff=0.5, adverse_impact=impact)
    reviewed = {"within": ["region"], "alternative": True, "memo": {"owner": "Credit risk"}}
    start("/reviews", roles=roles | scored, cutoff=0.5, **reviewed)
    start("/pay", roles={"target": "income", "sensitive": ["gender"], "legitimate": ["age"]})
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
    amounts = {**roles, "problem": "regression", "target": "income", "favorable": []}
    regression = api.train({**dataset, "roles": amounts}, "quantile_matching", parameters=FEW_TREES)
    for each in (experiment, regression):
        reads.append(["GET", f"/experiments/{each['id']}", None])
        reads.extend(["GET", f"/runs/{run['id']}", None] for run in each["runs"])

    api.request("PUT", f"{at}/causal", json={})
    while not (causal := api.post(f"{at}/causal/advance")).get("analysis"):
        api.finish(causal["job"])
    run = f"/runs/{experiment['runs'][0]['id']}"
    decided = api.finish(
        api.request("POST", f"{run}/predictions", files={"file": ("new.csv", rows)})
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


def write(name):
    rows, roles = HOMES[name]
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        with serving(home, FORSETIML_WORKERS="1") as url, connected(url) as api:
            dataset, reads = fill(api, rows, roles)
            answers = [[*read, api.request(*read[:2], json=read[2])] for read in reads]
            # The server stops with this job unfinished.
            spec = {"roles": roles, "model": "logistic_regression"}
            later = [{"steps": [{"method": "grid_search"}]}]
            api.post(
                "/experiments", {"dataset_id": dataset["id"], "spec": spec, "mitigations": later}
            )
        (home / "answers.json").write_text(json.dumps(answers))
        shutil.make_archive(FOLDER / name, "zip", home)


if __name__ == "__main__":
    write(sys.argv[1])
