"""A table and its roles become prepared rows."""
