"""Time and memory of `forsetiml audit` on a folder of parts, whose true counts are known.

python -m benchmarks.beyond_memory [ROWS]

With its own number of rows it prints the table and leaves the docs alone.
"""

import json
import math
import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import psutil
import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import csv

from benchmarks.harness import publish
from forsetiml.schema import Ints

CASES = (("Parquet", 100_000_000, 100), ("CSV", 5_000_000, 10))
"""The format, the rows and the parts."""
MOST_BYTES = 2e9
CUTOFF = 0.55
GROUPS = ["Asian", "Black", "Hispanic", "White"]
REGIONS = [f"region {number:02}" for number in range(12)]
MONTHS = np.arange("2025-01", "2027-02", dtype="datetime64[M]")
OPTIONS = (
    f"--sensitive ethnicity --score score --favorable-score high --cutoff {CUTOFF} --target repaid "
    "--favorable 1 --within region --time applied --json"
)
_SHAPE = len(GROUPS), len(REGIONS), len(MONTHS) - 1, 2, 2


@dataclass(frozen=True)
class Usage:
    seconds: float
    peak_bytes: int


def write_part(path: Path, first: int, rows: int) -> Ints:
    """Its counts by group, region, month, outcome and decision."""
    rng = np.random.default_rng(first)
    group = np.searchsorted([0.07, 0.2, 0.38], rng.random(rows, np.float32)).astype(np.int8)
    region, purpose = (rng.integers(n, size=rows, dtype=np.int8) for n in (len(REGIONS), 3))
    starts = MONTHS.astype("datetime64[s]").astype(np.int64)
    seconds = rng.integers(starts[0], starts[-1], rows)
    merit = rng.standard_normal(rows) + np.array([0.1, -0.3, -0.2, 0.1])[group]
    score = 1 / (1 + np.exp(-0.4 - merit))
    repaid = (rng.random(rows, np.float32) < score).astype(np.int8)
    columns = {
        "application": np.arange(first, first + rows),
        "applied": seconds.astype("datetime64[s]"),
        "ethnicity": pa.DictionaryArray.from_arrays(group, GROUPS),
        "region": pa.DictionaryArray.from_arrays(region, REGIONS),
        "purpose": pa.DictionaryArray.from_arrays(purpose, ["car", "home", "school"]),
        "age": rng.integers(18, 76, rows, np.int8),
        "income": (40_000 * np.exp(0.3 * merit + rng.random(rows, np.float32))).astype(np.int32),
        "score": score,
        "repaid": repaid,
    }
    if path.suffix == ".csv":
        csv.write_csv(pa.table(columns), path)
    else:
        # Without Arrow's own schema the texts are plain strings, as a warehouse writes them.
        few = ["ethnicity", "region", "purpose", "age", "repaid"]
        pq.write_table(pa.table(columns), path, use_dictionary=few, store_schema=False)
    month = np.searchsorted(starts, seconds, "right") - 1
    cells = np.ravel_multi_index((group, region, month, repaid, score >= CUTOFF), _SHAPE)
    return np.bincount(cells, minlength=math.prod(_SHAPE)).reshape(_SHAPE)


def audit(folder: Path, scratch: Path) -> tuple[Any, Usage]:
    """Runs the command, and adds up the memory of its process and any that it starts."""
    command = [sys.executable, "-m", "forsetiml", "audit", str(folder), *OPTIONS.split()]
    settings = {name: text for name, text in os.environ.items() if "FORSETIML" not in name}
    settings["FORSETIML_HOME"] = str(scratch / "home")
    with (scratch / "audit.json").open("w+") as output:
        process, peak = psutil.Popen(command, stdout=output, env=settings), 0
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
            time.sleep(0.1)
        _, status, used = ended
        if status:
            raise subprocess.CalledProcessError(status, command)
        output.seek(0)
        own_peak = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return json.load(output), Usage(used.ru_utime + used.ru_stime, max(peak, own_peak))


def checked_rates(result: Any, counts: Ints) -> int:
    """How many rates were compared with the counts. One that differs ends the benchmark."""
    pairs = []
    for group in result["groups"]:
        own, rates = counts[GROUPS.index(group["name"])].sum(axis=(0, 1)), group["rates"]
        assert group["n"] == own.sum()
        pairs.append((rates["selection_rate"], own.sum(axis=0)))
        pairs += [(rates["false_positive_rate"], own[0]), (rates["true_positive_rate"], own[1])]
    for view, names, others in (("segments", REGIONS, 2), ("periods", MONTHS[:-1], 1)):
        assert [each["name"] for each in result[view]["rows"]] == list(map(str, names))
        for at, row in enumerate(result[view]["rows"]):
            for each in row["comparisons"]:
                own = counts.sum(axis=(others, 3))[GROUPS.index(each["group"]), at]
                assert each["n"] == own.sum()
                pairs.append((each["rate"], own))
    assert result["rows"] == {"read": counts.sum(), "used": counts.sum(), "dropped": {}}
    assert all(rate["value"] == own[1] / own.sum() for rate, own in pairs)
    return len(pairs)


def measure(file_format: str, rows: int, parts: int) -> list[str]:
    with TemporaryDirectory() as scratch:
        (folder := Path(scratch, "applications")).mkdir()
        counts, size = np.zeros(_SHAPE, np.int64), rows // parts
        for at in range(parts):
            counts += write_part(folder / f"part-{at}.{file_format.lower()}", at * size, size)
        on_disk = sum(path.stat().st_size for path in folder.iterdir())
        result, usage = audit(folder, Path(scratch))
    assert usage.peak_bytes < MOST_BYTES, usage
    return [
        f"{counts.sum():,} rows in {parts} {file_format} parts",
        f"{on_disk / 1e9:.1f} GB",
        f"{usage.seconds:.0f} s",
        f"{usage.peak_bytes / 1e9:.2f} GB",
        f"{checked_rates(result, counts)}, all exact",
    ]


def main() -> None:
    header = ["Folder", "On disk", "Processor time", "Peak memory", "Rates checked"]
    if sys.argv[1:]:
        print(*header, sep=" | ")
        print(*measure("Parquet", int(sys.argv[1]), 10), sep=" | ")
    else:
        publish("beyond-memory", header, [measure(*case) for case in CASES])


if __name__ == "__main__":
    main()
