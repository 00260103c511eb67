"""The search for subgroups that are treated worst."""
