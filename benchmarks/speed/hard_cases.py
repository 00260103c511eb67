"""The work that is hardest on the product, asked in words that every release understands."""

import statistics
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from benchmarks.processes import Usage, environment, run_python
from benchmarks.server import serving
from benchmarks.speed.commands import command
from benchmarks.speed.features import CUTOFF, OUTCOME, SCORED, TRAINING
from benchmarks.speed.tables import applicants, with_postal_codes, write_csv

_REPEATS = 5
_LARGEST_FILE_ROWS = 7_050_000
_FIXED_TREES = {"n_estimators": 100, "max_depth": 6, "learning_rate": 0.3}
"""The first release's default, so that both versions work on the same model."""
_STUDY = """
import sys, warnings, pandas, forsetiml
with warnings.catch_warnings(record=True, action="always") as warned:
    forsetiml.study(pandas.read_csv(sys.argv[1]), model="xgboost", folds=3, **{roles!r})
print(len(warned))
"""
_JUDGING = """
import sys, time, pandas, forsetiml, forsetiml.{module}.running as running
def timed(*arguments, judge=running.{name}):
    start = time.process_time()
    run = judge(*arguments)
    print(time.process_time() - start)
    return run
running.{name} = timed
for file in sys.argv[1:]:
    forsetiml.experiment(pandas.read_csv(file), **{options!r})
"""


@dataclass(frozen=True)
class Product:
    folder: Path
    code: Path | None
    """Another version's package."""

    def write(self, frame: pd.DataFrame) -> Path:
        return write_csv(frame, self.folder / f"{len(frame)} by {frame.shape[1]}.csv")

    def run(self, arguments: list[str]) -> tuple[str, Usage]:
        done, usage = run_python(arguments, environment(self.folder, self.code))
        return done.stdout, usage

    def audit(self, file: Path) -> Usage:
        return self.run(command("audit", file, **SCORED, cutoff=CUTOFF))[1]


def starting(product: Product) -> list[float]:
    audit = command("audit", product.write(applicants(200)), **OUTCOME)
    works = [audit, command("history"), ["-c", "import pandas"]]
    rounds = [[product.run(work)[1].seconds for work in works] for _ in range(_REPEATS)]
    auditing, listing, importing = map(statistics.median, zip(*rounds, strict=True))
    return [listing / importing, auditing / importing]


def first_audits(product: Product) -> list[float]:
    """A new server has come to rest before its first upload, as while a user picks a file."""
    file, other = product.write(applicants(2000)), product.write(applicants(200))
    with serving(product.folder, product.code) as server:
        server.await_rest()
        dataset, unwanted = server.upload(file), server.upload(other)

        def audit(seed: int) -> float:
            with server.metered() as usage:
                server.analyze("audits", dataset, {"roles": OUTCOME, "seed": seed})
            return usage.seconds

        first, *later = map(audit, range(1 + _REPEATS))
        server.analyze("audits", unwanted, {"roles": OUTCOME})
        server.call("DELETE", f"/datasets/{unwanted}")
        return [each / statistics.median(later) for each in (first, audit(1 + _REPEATS))]


def unrounded_decimals(product: Product) -> list[float]:
    rounded = product.audit(product.write(applicants(1_000_000, numbers=10)))
    file = product.write(applicants(1_000_000, numbers=10, decimals=None))
    usage = product.audit(file)
    return [usage.seconds, usage.seconds / rounded.seconds, usage.peak_bytes / file.stat().st_size]


def largest_file(product: Product) -> list[float]:
    usage = product.audit(product.write(applicants(_LARGEST_FILE_ROWS, numbers=10, decimals=None)))
    return [usage.seconds, usage.peak_bytes / 1e9]


def wide_audit(product: Product) -> list[float]:
    return [product.audit(product.write(applicants(5000, numbers=700, categories=295))).seconds]


def judging(product: Product) -> list[float]:
    """The first release trains no folds, and has no word for them."""
    options = TRAINING | {"parameters": _FIXED_TREES, "cutoff": CUTOFF}
    if product.code:
        script = _JUDGING.format(module="experiments", name="judge", options=options)
    else:
        options["across_folds"] = False
        script = _JUDGING.format(module="analyses.experiment", name="evaluate_run", options=options)
    files = [str(product.write(applicants(5000, numbers))) for numbers in (6, 242, 992)]
    _, narrow, wide = map(float, product.run(["-c", script, *files])[0].split())
    return [wide, wide / narrow]


def categorical_causes(product: Product) -> list[float]:
    file = product.write(applicants(5000, categories=300))
    return [product.run(command("causal", file, **TRAINING))[1].seconds]


def study_of_many_groups(product: Product) -> list[float]:
    file = product.write(applicants(50_000, groups=500))
    warnings, usage = product.run(["-c", _STUDY.format(roles=TRAINING), str(file)])
    return [usage.seconds, usage.peak_bytes / 1e9, int(warnings)]


def group_recourse(product: Product) -> list[float]:
    file = product.write(with_postal_codes(applicants(20_000), 1000))
    levers = {"mutable": [{"column": name} for name in ("postal_code", "x0", "c0")]}
    with serving(product.folder, product.code) as server:
        spec = {"roles": TRAINING, "parameters": _FIXED_TREES}
        [run] = server.analyze("experiments", server.upload(file), spec)[1]["runs"]
        server.await_rest()
        with server.metered() as usage:
            server.request(f"/runs/{run['id']}/individuals/recourse", levers)
    return [usage.seconds]


def list_of_data_sets(product: Product) -> list[float]:
    sizes = []
    with serving(product.folder, product.code) as server:
        for numbers in (6, 992):
            dataset = server.upload(product.write(applicants(1000, numbers)))
            sizes.append(len(server.call("GET", "/datasets").content) / 1000)
            server.call("DELETE", f"/datasets/{dataset}")
    return [sizes[-1], sizes[-1] / sizes[0]]
