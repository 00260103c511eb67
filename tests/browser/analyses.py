"""Every kind of analysis of the awkward data, each made when it is first asked for."""

from functools import cached_property

from tests.browser import awkward

_FEW_TREES = {"n_estimators": 20, "max_depth": 3}
QUICK = {"parameters": _FEW_TREES, "across_folds": False}
"""The settings of an experiment that a test needs only in passing."""
_FILE_NAME = "Consumer loan applications of all northern branches, 2019 to 2024 (final).csv"
_LINEAR = ["logistic_regression"]


class Analyses:
    """Each property is an id, unless it says otherwise."""

    def __init__(self, api):
        self._api = api
        self._content = awkward.awkward_frame().to_csv(index=False).encode()

    def __getitem__(self, name):
        return getattr(self, name)

    @cached_property
    def dataset(self):
        """The whole record."""
        return self._api.upload(_FILE_NAME, self._content, awkward.ROLES)

    @property
    def data(self):
        return self.dataset["id"]

    @cached_property
    def _amounts(self):
        # The same bytes would give the same data set.
        return self._api.upload("limits.csv", self._content + b"\n", awkward.REGRESSION_ROLES)

    @property
    def amounts(self):
        return self._amounts["id"]

    @cached_property
    def causal(self):
        """The data set, once its causal analysis has been started."""
        marks = {"proxies": [awkward.INCOME]}
        self._api.request("PUT", f"/datasets/{self.data}/causal", json=marks)
        return self.data

    @cached_property
    def audit(self):
        return self._finished("/audits", adverse_impact={"sex": "sex", "race": awkward.GROUP})

    @cached_property
    def review(self):
        return self._finished("/reviews", within=[awkward.PURPOSE])

    @cached_property
    def pay(self):
        roles = awkward.REGRESSION_ROLES | {"legitimate": [awkward.INCOME, awkward.MONTHS]}
        body = {"dataset_id": self.amounts, "spec": {"roles": roles, "category": awkward.PURPOSE}}
        return self._api.finish(self._api.post("/pay", body))["analysis_id"]

    @cached_property
    def search(self):
        limit = {"notion": "statistical_parity", "max_gap": 0.25}
        return self._finished("/searches", **limit, models=_LINEAR, budget=6)

    @cached_property
    def study(self):
        return self._finished("/studies", models=_LINEAR, folds=2)

    @cached_property
    def trained(self):
        """The whole experiment."""
        methods = ["reweighing", "reject_option", "group_thresholds"]
        goals = ["independence", "separation"]
        return self._api.train(self.dataset, *methods, goals=goals, parameters=_FEW_TREES)

    @property
    def experiment(self):
        return self.trained["id"]

    @property
    def runs(self):
        """A query string that selects them all."""
        return "&".join(f"run={run['id']}" for run in self.trained["runs"])

    @property
    def run(self):
        return next(run["id"] for run in self.trained["runs"] if run["mitigation"] == "reweighing")

    @cached_property
    def regression(self):
        trained = self._api.train(self._amounts, "quantile_matching", model="linear_regression")
        return trained["runs"][1]["id"]

    @cached_property
    def prediction(self):
        files = {"file": (_FILE_NAME, self._content)}
        job = self._api.request("POST", f"/runs/{self.run}/predictions", files=files)
        return self._api.finish(job)["analysis_id"]

    @cached_property
    def rejected_row(self):
        found = self._api.post(f"/runs/{self.run}/individuals/search", {"favorable": False})
        return found["people"][0]["row"] + 1

    def _finished(self, path, **spec):
        body = {"dataset_id": self.data, "spec": {"roles": self.dataset["roles"], **spec}}
        started = self._api.post(path, body)
        return self._api.finish(started.get("job", started))["analysis_id"]
