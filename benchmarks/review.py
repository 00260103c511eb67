"""How soon a review gives its first answer, and how often it is right on a planted cause."""

import numpy as np
import pandas as pd
from scipy.special import expit

import forsetiml
from benchmarks.harness import publish, timed
from forsetiml.analyses.in_process import InProcess
from forsetiml.analyses.review.completion import complete
from forsetiml.analyses.review.spec import ReviewSpec
from forsetiml.analyses.review.workflow import REVIEW
from forsetiml.library.origin import frame_origin
from forsetiml.present.report import Report
from forsetiml.tables.keywords import table_for
from forsetiml.tables.profile import profile_table

ROWS = 50_000
TABLES = 200
SEEDS = range(1000, 1000 + TABLES)


def applicants(rows: int, biased: bool, seed: int = 0, year: int = 2026) -> pd.DataFrame:
    """A referral helps, and with `biased` men get one three times as often."""
    rng = np.random.default_rng(seed)
    woman = rng.random(rows) < 0.45
    referred = rng.random(rows) < (np.where(woman, 0.15, 0.45) if biased else 0.3)
    experience, test = rng.integers(0, 15, rows), np.round(rng.normal(65, 12, rows))
    chance = expit(-2 + 2 * referred + 0.06 * (experience - 7) + 0.04 * (test - 65))
    days = pd.Timestamp(year, 1, 1) + pd.to_timedelta(rng.integers(0, 365, rows), "D")
    return pd.DataFrame(
        {
            "Applicant ID": [f"A{number:06d}" for number in range(rows)],
            "Applied on": days.strftime("%Y-%m-%d"),
            "Gender": np.where(woman, "Female", "Male"),
            "Ethnicity": rng.choice(
                ["White", "Black", "Hispanic", "Asian"], rows, p=[0.5, 0.2, 0.2, 0.1]
            ),
            "Age": rng.integers(20, 65, rows),
            "Department": rng.choice(["Sales", "Support", "Engineering", "Finance"], rows),
            "Years of experience": experience,
            "Test score": test,
            "Referred": np.where(referred, "Yes", "No"),
            "Status": np.where(rng.random(rows) < chance, "Hired", "Rejected"),
        }
    )


def first_answer(frame: pd.DataFrame) -> Report:
    """All up to the page with its first answer: typing, suggesting, checking and one step."""
    spec = ReviewSpec()
    table = table_for(frame, spec.roles, [])
    state = REVIEW.plan(table, complete(table, profile_table(table), spec).spec)
    for task in REVIEW.next_tasks(state):
        InProcess(REVIEW, table, state).run(task)
    found = REVIEW.result(state)
    assert found is not None
    return REVIEW.report(found, frame_origin(state.title, table, "applicants"))


def speed() -> None:
    frame = applicants(ROWS, biased=True)
    works = {
        "The plain audit, by gender": lambda: forsetiml.audit(
            frame, target="Status", favorable="Hired", sensitive="Gender"
        ),
        "The review's first answer": lambda: first_answer(frame),
        "The whole review": lambda: forsetiml.review(frame),
    }
    seconds = {name: timed(work, repeats=3)[1] for name, work in works.items()}
    plain = next(iter(seconds.values()))
    rows = [[name, f"{each:.2f}", f"{each / plain:.1f}"] for name, each in seconds.items()]
    publish("review-speed", [f"{ROWS:,} rows", "Seconds", "Times the audit"], rows)


def says_yes(review: forsetiml.Review) -> bool:
    return repr(review).splitlines()[1].startswith("Yes")


def rightness() -> None:
    alarms = sum(says_yes(forsetiml.review(applicants(2000, False, seed))) for seed in SEEDS)
    firsts = (forsetiml.review(applicants(2000, True, seed)).answers[0] for seed in SEEDS[::8])
    named = sum(
        (each.group, [part.column for part in each.drivers[:1]]) == ("Female", ["Referred"])
        for each in firsts
    )
    rows = [
        ["No bias", "Says that there is a problem", f"{alarms} of {TABLES}"],
        [
            "Men are referred more",
            "Names women and the referral first",
            f"{named} of {len(SEEDS[::8])}",
        ],
    ]
    publish("review-errors", ["2,000 applicants", "The page", "Tables"], rows)


if __name__ == "__main__":
    speed()
    rightness()
