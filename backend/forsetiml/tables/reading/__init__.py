"""Bytes or a frame become a typed table."""
