"""How often the adjusted pay gap's interval holds a planted penalty, on simulated payrolls."""

import numpy as np

import forsetiml
from benchmarks.harness import publish
from forsetiml.tables.samples.payroll import PAYROLL_ROLES, simulate_payroll

PAYROLLS = 300
PEOPLE = 1500


def analyzed(penalty: float, seed: int) -> forsetiml.Pay:
    return forsetiml.pay(
        simulate_payroll(PEOPLE, seed, penalty),
        pay="salary",
        sensitive="gender",
        hours="hours",
        legitimate=PAYROLL_ROLES.legitimate,
    )


def main() -> None:
    rows = []
    for turn, penalty in enumerate((0, 0.06)):
        found = [analyzed(penalty, turn * PAYROLLS + seed) for seed in range(PAYROLLS)]
        gaps = [each.gaps[0].adjusted for each in found]
        held = np.mean([(gap.low or 0) <= penalty <= (gap.high or 0) for gap in gaps])
        none = np.mean([each.findings[0].text.startswith("No adjusted gap") for each in found])
        mean = np.mean([gap.value or 0 for gap in gaps])
        rows.append([f"{penalty:.0%}", f"{mean:z.2%}", f"{held:.1%}", f"{none:.1%}"])
    header = ["Planted penalty", "Mean estimate", "Interval holds it", "Told that none was found"]
    publish("pay-gap-coverage", header, rows)


if __name__ == "__main__":
    main()
