"""Splits, runs and their ranking."""
