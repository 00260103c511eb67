"""What maintainers run. Start one with `python -m tools.NAME`."""
