"""Folders as warehouses and people leave them."""

import gzip

import pandas as pd
import pyarrow as pa
import pytest

import forsetiml
from forsetiml.errors import InputError
from forsetiml.tables.folders import csv_parts
from forsetiml.tables.folders.texts import as_text
from forsetiml.tables.reading.frames import spell
from tests.analyses.audit.folders import (
    DECIDED,
    QUICK,
    cut,
    loans,
    small_sample,  # noqa: F401
    write,
)

pytestmark = pytest.mark.usefixtures("small_sample")

SCORED = {"sensitive": "sex", "score": "score", "favorable_score": "high", "cutoff": 0.6}


def counts(folder, roles=DECIDED, **keywords):
    audit = forsetiml.audit(folder, **roles, **QUICK, **keywords)
    return {g.name: (g.n, round(g.n * g.rates["selection_rate"].value)) for g in audit.groups}


def grouped(favored, by):
    return {name: (len(rows), rows.sum()) for name, rows in favored.groupby(by)}


def test_hive_folders_give_columns_and_bookkeeping_is_no_part(tmp_path):
    frame = loans().replace({"West": "West End"})
    for (branch, sex), rows in frame.groupby(["branch", "sex"]):
        folder = tmp_path / f"branch={branch.replace(' ', '%20')}" / "batch" / f"sex={sex}"
        write(folder, [rows.drop(columns=["branch", "sex"]), rows.iloc[:0]])
        (folder / "part-0.parquet").rename(folder / "000000_0")
        (folder / ".000000_0.crc").write_bytes(b"crc\0")
    write(tmp_path / "_temporary", [frame])
    write(tmp_path / "branch=__HIVE_DEFAULT_PARTITION__", [frame.iloc[:0]], "csv")
    (tmp_path / "_SUCCESS").write_text("{}")
    (tmp_path / "part-9.csv").touch()
    west = frame[frame.branch == "West End"]
    assert counts(tmp_path, where={"branch": "West End"}) == grouped(
        west.approved == "yes", west.sex
    )


def test_parts_may_differ_in_format_order_types_and_other_columns(tmp_path):
    frame = loans()
    first, second, third, fourth = cut(frame, 4)
    first.assign(tags=[[1]] * len(first)).astype({"sex": "category"}).to_parquet(tmp_path / "a.pq")
    second.astype({"repaid": float}).iloc[:, ::-1].to_parquet(tmp_path / "b.parquet")
    third.astype({"repaid": float}).to_csv(tmp_path / "c.csv.gz", index=False)
    fourth.rename(columns={"sex": "Sex"}).to_csv(tmp_path / "d.tsv", sep="\t", index=False)
    with pytest.warns(UserWarning, match="'tags' is blank in the parts that lack it"):
        found = counts(tmp_path, {"sensitive": "sex", "target": "repaid", "favorable": 1})
    assert found == grouped(frame.repaid, frame.sex)


def test_semicolons_decimal_commas_and_days_first(tmp_path):
    frame = loans().assign(weight=lambda rows: (rows.income // 100).astype(int))
    german = {"sep": ";", "decimal": ",", "date_format": "%d/%m/%Y %H:%M", "encoding": "cp1252"}
    write(tmp_path, cut(frame.replace({"Male": "Männlich"}), 2), "csv", **german)
    audit = forsetiml.audit(
        tmp_path, time="applied", every="week", weight="weight", **SCORED, **QUICK
    )
    men = frame[frame.sex == "Male"]
    assert audit.groups[1].name == "Männlich"
    rate = (men.weight * (men.score >= 0.6)).sum() / men.weight.sum()
    assert audit.groups[1].rates["selection_rate"].value == pytest.approx(rate)
    weeks = men.applied.dt.strftime("%G-W%V").value_counts()
    assert {each.name: each.comparisons[0].reference_n for each in audit.periods.rows} == dict(
        weeks
    )


def test_a_late_word_among_the_scores_is_refused_with_its_part(tmp_path):
    frame = loans().astype({"score": object})
    frame.loc[4999, "score"] = "error"
    write(tmp_path, cut(frame, 3), "csv")
    with pytest.raises(InputError, match=r"'error' in the part 'part-2\.csv'"):
        counts(tmp_path, SCORED)
    rest = frame[:-1]
    found = counts(tmp_path, SCORED, no_answer={"score": "error"})
    assert found == grouped(rest.score >= 0.6, rest.sex)


@pytest.mark.parametrize(
    "untidiness", ["Total,,,,,,1700,\n", ",,,,,,,\n", "{header}", "Source: us\n"]
)
def test_an_untidy_part_is_read_as_a_file_is_unless_it_is_huge(tmp_path, monkeypatch, untidiness):
    frame = loans(2000)
    text = frame.to_csv(index=False)
    (tmp_path / "a.csv").write_text(text + untidiness.format(header=text.splitlines(True)[0]))
    with pytest.warns(UserWarning, match=r"a\.csv: Skipped"):
        assert counts(tmp_path) == grouped(frame.approved == "yes", frame.sex)
    monkeypatch.setattr(csv_parts, "MOST_BYTES_READ_WHOLE", 1024)
    with pytest.raises(InputError, match=r"'a\.csv' cannot be used.*only a header and its rows"):
        counts(tmp_path)


def test_a_large_part_is_streamed_with_line_breaks_in_its_values(tmp_path, monkeypatch):
    monkeypatch.setattr(csv_parts, "MOST_BYTES_READ_WHOLE", 1024)
    monkeypatch.setattr(csv_parts, "_BLOCK_BYTES", 1 << 14)
    frame = loans(2000).assign(note='said "no",\nthen\nyes')
    (tmp_path / "a.csv").write_text("\ufeffLoans of 2026\n\n" + frame.to_csv(index=False))
    with pytest.warns(UserWarning, match="Skipped"):
        assert counts(tmp_path) == grouped(frame.approved == "yes", frame.sex)


@pytest.mark.parametrize("zone", [None, "UTC", "America/New_York"])
@pytest.mark.parametrize("unit", ["ms", "ns"])
def test_moments_are_spelled_as_in_a_file(unit, zone):
    written = ["2026-03-01", "2026-07-01 23:59:10.25", "2026-01-01 00:00:00.000000001", None]
    moments = pd.Series(pd.to_datetime(written, format="ISO8601")).dt.as_unit(unit)
    moments = moments.dt.tz_localize(zone)
    assert as_text(pa.array(moments)).to_pylist() == [*map(spell, moments[:3]), ""]


def test_parts_without_a_header_take_the_given_names(tmp_path):
    frame = loans()
    write(tmp_path, cut(frame, 2), "csv", header=False)
    found = counts(tmp_path, reading={"names": list(frame.columns)})
    assert found == grouped(frame.approved == "yes", frame.sex)


ROWS = loans(2000)
TEXT, PARQUET = ROWS.to_csv(index=False).encode(), ROWS.to_parquet()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("z.parquet", PARQUET[:-100], "'z.parquet' is damaged"),
        ("z.parquet", PARQUET[:5] + bytes(9000) + PARQUET[9005:], "'z.parquet' is damaged"),
        ("z.csv.gz", gzip.compress(TEXT)[:-900], "'z.csv.gz' is damaged"),
        ("z.csv", TEXT[:-50], "'z.csv' cannot be used. Line 2001 has"),
        ("z.csv", TEXT.replace(b",2026-04-30 0", b',"2026-04-30 0', 1), "'z.csv' .* opens a quote"),
        ("z.csv", TEXT.replace(b"sex,", b"gender,"), "'z.csv' has no column 'sex'"),
        ("z.parquet", ROWS.astype({"repaid": bool}).to_parquet(), "true and false in the part"),
        ("z.json", b'{"sex": "Male"}', "'z.json' .* neither Parquet nor CSV"),
        ("part-0.csv", TEXT, "seem to hold the same rows"),
        ("_delta_log", b"", "Delta Lake table"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_part_that_cannot_be_used_is_named(tmp_path, name, content, message):
    (write(tmp_path, [ROWS]) / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        counts(tmp_path, target="repaid", favorable=1)


def test_a_folder_without_rows_or_with_linked_parts_is_refused(tmp_path):
    write(tmp_path, [pd.DataFrame({"sex": [], "approved": []})], "csv")
    with pytest.raises(InputError, match="holds no Parquet or CSV file with rows"):
        counts(tmp_path)
    (tmp_path / "latest").symlink_to(write(tmp_path / "2026", [ROWS]))
    with pytest.raises(InputError, match="rows would count twice"):
        counts(tmp_path)
