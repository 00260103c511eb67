"""How often intervals cover the truth, and how often verdicts are right."""

import itertools

import pandas as pd

from benchmarks.harness import publish
from benchmarks.simulation import COVERED, Survey, World, simulate
from forsetiml.schema import ProblemKind

LAYOUTS = {
    "2 of 30": (Survey((30,) * 2), 100),
    "2 of 300": (Survey((300,) * 2), 100),
    "2 of 5,000": (Survey((5000,) * 2), 25),
    "30 and 4,980": (Survey((30, 4980)), 25),
    "7 of 200": (Survey((200,) * 7), 40),
    "14 of 30": (Survey((30,) * 14), 40),
    "10 of 30 to 1,500": (Survey((30, 30, 60, 60, 90, 150, 300, 300, 600, 1500)), 25),
    "2 of 30, with 1 to 20 rows each": (Survey((30,) * 2, rows=(1, 20)), 75),
    "2 of 150, with 5 rows each": (Survey((150,) * 2, rows=(5, 5)), 75),
    "14 of 30, with 20 rows each": (Survey((30,) * 14, rows=(20, 20)), 15),
    "2 of 300, weights 1 to 10": (Survey((300,) * 2, weights="random"), 75),
    "2 of 300, weights by outcome": (Survey((300,) * 2, weights="by outcome"), 75),
    "7 of 100, with 1 to 20 rows each, weights by outcome": (
        Survey((100,) * 7, (1, 20), "by outcome"),
        25,
    ),
}
"""The groups and their people, and the samples drawn from each of four worlds."""
KINDS: tuple[ProblemKind, ...] = ("classification", "regression")


def _checks() -> pd.DataFrame:
    settings = itertools.product(KINDS, LAYOUTS.items(), (False, True), (False, True))
    return pd.concat(
        simulate(World(kind, awkward, disparity), survey, samples, seed).assign(
            kind=kind, layout=name
        )
        for seed, (kind, (name, (survey, samples)), awkward, disparity) in enumerate(settings)
    )


def main() -> None:
    checks = _checks()
    families = [*COVERED, "false disparity", "false pass", "power"]
    rows = []
    for (kind, layout), found in checks.groupby(["kind", "layout"], sort=False):
        shares = found.groupby("family")["true"].mean()
        samples = 4 * LAYOUTS[str(layout)][1]
        cells = [f"{shares[family]:.1%}" for family in families]
        rows.append([str(kind), str(layout), f"{samples:,}", *cells])
    header = ["Problem", "Groups and people", "Samples", *(name.capitalize() for name in families)]
    publish("interval-coverage", header, rows)

    rows = []
    for kind, found in checks.groupby("kind"):
        shares = found.groupby(["family", "id"])["true"].mean()
        worst = {family: shares[family].idxmin() for family in COVERED}
        worst["false disparity"] = shares["false disparity"].idxmax()
        cells = [f"{shares[family][name]:.1%} `{name}`" for family, name in worst.items()]
        rows.append([str(kind), *cells])
    header = ["Problem", *(name.capitalize() for name in [*COVERED, "false disparity"])]
    publish("interval-coverage-worst", header, rows)


if __name__ == "__main__":
    main()
