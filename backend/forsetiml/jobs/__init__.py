"""The job lifecycle and its executor."""
