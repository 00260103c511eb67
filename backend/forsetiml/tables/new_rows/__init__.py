"""Rows to decide, read as the training rows were."""
