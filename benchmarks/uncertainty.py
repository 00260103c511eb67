"""How often intervals cover the truth, and how often verdicts are right."""

import itertools

import pandas as pd

from benchmarks.harness import publish
from benchmarks.simulation import COVERED, World, simulate
from forsetiml.schema import ProblemKind

LAYOUTS = {
    "2 of 30": ([30] * 2, 200),
    "2 of 300": ([300] * 2, 125),
    "2 of 5,000": ([5000] * 2, 50),
    "30 and 4,980": ([30, 4980], 50),
    "10 of 30": ([30] * 10, 75),
    "10 of 30 to 1,500": ([30, 30, 60, 60, 90, 150, 300, 300, 600, 1500], 50),
    "10 of 5,000": ([5000] * 10, 15),
}
"""The groups' sizes, and the samples drawn from each of four worlds."""
KINDS: tuple[ProblemKind, ...] = ("classification", "regression")


def _checks() -> pd.DataFrame:
    settings = itertools.product(KINDS, LAYOUTS.items(), (False, True), (False, True))
    return pd.concat(
        simulate(World(kind, awkward, disparity), sizes, samples, seed).assign(
            kind=kind, layout=name
        )
        for seed, (kind, (name, (sizes, samples)), awkward, disparity) in enumerate(settings)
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
    header = ["Problem", "Groups and rows", "Samples", *(name.capitalize() for name in families)]
    publish("uncertainty.md", "by-layout", header, rows)

    rows = []
    for kind, found in checks.groupby("kind"):
        shares = found.groupby(["family", "id"])["true"].mean()
        worst = {family: shares[family].idxmin() for family in COVERED}
        worst["false disparity"] = shares["false disparity"].idxmax()
        cells = [f"{shares[family][name]:.1%} `{name}`" for family, name in worst.items()]
        rows.append([str(kind), *cells])
    header = ["Problem", *(name.capitalize() for name in [*COVERED, "false disparity"])]
    publish("uncertainty.md", "worst", header, rows)


if __name__ == "__main__":
    main()
