"""Tests on PostgreSQL and Dask."""
