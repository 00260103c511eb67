"""Neighbors, counterfactuals and recourse for single rows."""
