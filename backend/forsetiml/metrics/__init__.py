"""Per-group rates, notions and metrics, with intervals and verdicts."""
