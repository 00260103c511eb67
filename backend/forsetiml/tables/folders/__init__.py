"""A table that lies in a folder as many parts, read a batch of rows at a time."""
