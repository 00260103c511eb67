"""SQL records, files and migrations."""
