"""A stand-in for the reader's warehouse, whose table `loans` is the lending sample."""

import sqlite3
from contextlib import closing

import pandas as pd

import forsetiml


def export_query(sql, path):
    with closing(sqlite3.connect(":memory:")) as database:
        forsetiml.fetch("lending").frame.to_sql("loans", database)
        pd.read_sql(sql, database).to_csv(path, index=False)
