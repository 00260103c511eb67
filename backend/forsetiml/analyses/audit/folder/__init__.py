"""The audit of a folder too large for memory: from counts of all its rows, and a sample."""
