"""Causal discovery, roles on the graph, and effects."""
