"""Bytes to a typed table, its profile, and roles to a validated problem."""
