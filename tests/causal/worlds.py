"""Seeded structural models. The same seed gives the same noise, so interventions give the truth."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from forsetiml.causal.adjustment import Adjustment
from forsetiml.causal.effects import decompose
from forsetiml.causal.layout import lay_out
from forsetiml.causal.sample import Sample
from forsetiml.metrics.assessment import GroupPair
from forsetiml.tables.reading.frames import table_from_frame
from forsetiml.tables.roles.preparation import prepare
from forsetiml.tables.roles.spec import Roles

PAIR = GroupPair(unprivileged="u", privileged="p", named=True)
JOBS = np.array(["nurse", "clerk", "welder", "analyst"])


@dataclass(frozen=True)
class World:
    """age → group → {skill → hours, job} → y, with age → skill, age → y and group → y."""

    binary: bool
    confounding: float = 0.0
    to_skill: float = -0.7
    to_job: float = 0.0
    job_to_y: float = 0.0
    direct: float = -0.5
    interaction: float = 0.0

    def draw(self, rows, seed, **settings):
        return pd.DataFrame(self._columns(rows, seed, **settings))

    def _columns(self, rows, seed, *, each=1, in_skill=None, in_job=None, in_outcome=None):
        """Each `in_` sets the group as one equation sees it."""
        rng = np.random.default_rng(seed)

        def own(draw):
            return draw(size=rows // each).repeat(each)

        def lasting():
            return (
                rng.normal(size=rows)
                if each == 1
                else (own(rng.normal) + rng.normal(size=rows)) / 2**0.5
            )

        age = own(rng.normal)
        member = own(rng.random) < expit(-0.3 + self.confounding * age)
        a_skill, a_job, a_y = (member if a is None else a for a in (in_skill, in_job, in_outcome))
        skill = self.to_skill * a_skill + 0.5 * age + lasting()
        hours = 0.6 * skill + lasting()
        pull = np.outer(a_job * np.ones(rows), self.to_job * np.array([1.0, 0.3, -1.0, -0.5]))
        job = (pull + rng.gumbel(size=(rows, 4))).argmax(axis=1)
        merit = (
            self.direct * a_y
            + (0.5 + self.interaction * a_y) * skill
            + 0.4 * hours
            + 0.6 * age
            + self.job_to_y * np.array([-1.0, 0.0, 0.4, 1.0])[job]
        )
        noise = own(rng.logistic) if self.binary else lasting()
        return {
            "age": 40 + 10 * age,
            "group": np.where(member, "u", "p"),
            "skill": skill,
            "hours": 38 + 4 * hours,
            "job": JOBS[job],
            "noise": lasting(),
            "y": (merit + noise > 0) * 1 if self.binary else 100 + 20 * (merit + noise),
        }

    def mean(self, skill, job, outcome, among=None):
        drawn = self._columns(300_000, 99, in_skill=skill, in_job=job, in_outcome=outcome)
        return drawn["y"].mean(where=among is None or drawn["group"] == among)

    def truth(self):
        none, crossed, full = self.mean(0, 0, 0), self.mean(0, 0, 1), self.mean(1, 1, 1)
        return {
            "total": full - none,
            "direct": crossed - none,
            "indirect": full - crossed,
            "on_treated": self.mean(1, 1, 1, "u") - self.mean(0, 0, 0, "u"),
        }

    @property
    def skeleton(self):
        links = {
            ("age", "group"): self.confounding,
            ("group", "skill"): self.to_skill,
            ("group", "job"): self.to_job,
            ("job", "y"): self.job_to_y,
            ("group", "y"): self.direct,
        }
        always = [
            ("age", "skill"),
            ("age", "y"),
            ("skill", "hours"),
            ("skill", "y"),
            ("hours", "y"),
        ]
        return {frozenset(link) for link in [*always, *(k for k, v in links.items() if v)]}


WORLDS = {
    "continuous": World(binary=False),
    "binary": World(binary=True),
    "confounder": World(binary=True, confounding=0.9),
    "confounder, interaction": World(binary=False, confounding=0.9, interaction=0.4),
    "categorical mediator": World(binary=True, confounding=0.5, to_job=1.2, job_to_y=0.9),
    "no effect": World(binary=True, confounding=0.9, to_skill=0, direct=0),
}


def problem_of(frame, **roles):
    binary = frame.y.nunique() == 2
    defaults = {
        "problem": "classification" if binary else "regression",
        "target": "y",
        "favorable": ["1"] if binary else [],
        "sensitive": ["group"],
        "unprivileged": "u",
        "static": ["age"] if "age" in frame else [],
    }
    return prepare(table_from_frame(frame), Roles(**defaults | roles))


def sample_of(problem):
    return Sample.of(problem, lay_out(problem), PAIR, problem.outcome).compared()


def decomposed(frame, stages=None, resolving_stages=0):
    problem = problem_of(frame)
    layout = lay_out(problem)
    stages = [layout.changeable] if stages is None else stages
    plan = Adjustment(covariates=layout.static, stages=stages, resolving_stages=resolving_stages)
    return decompose(sample_of(problem), plan, seed=0)


def visits(world, people, each, seed):
    """Rows of `world` in which a person keeps their age, group and at least half of every noise."""
    frame = world.draw(people * each, seed, each=each)
    return frame.assign(patient_id=np.arange(len(frame)) // each)


def surveyed(world, rows, seed):
    """The unprivileged with a low outcome are sampled a tenth as often, at ten times the weight."""
    frame = world.draw(rows, seed)
    low = frame.y == 0 if world.binary else frame.y < 100
    weight = np.where(low & (frame.group == "u"), 10, 1)
    return frame.assign(w=weight)[np.random.default_rng([seed, 1]).random(rows) * weight < 1]
