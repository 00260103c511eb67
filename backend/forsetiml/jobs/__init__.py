"""The job lifecycle and its executors."""
