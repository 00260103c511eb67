"""The gap that remains among people alike in some columns, and each column's part of the rest."""
