"""Roles that the columns' names and values suggest. Where they are unsure, a role stays open."""
