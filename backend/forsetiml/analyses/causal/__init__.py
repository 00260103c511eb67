"""The paths from the sensitive columns to an outcome, and the effects along them."""
