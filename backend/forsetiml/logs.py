"""Logging that holds no cell values."""

import logging
import traceback


def log_unexpected(error: BaseException) -> None:
    """Log where an error came from, but not its message, which may quote the data."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger("forsetiml").error("Unexpected %s\n%s", type(error).__name__, frames)
