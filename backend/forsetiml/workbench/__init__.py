"""The use cases: the only code that joins storage, jobs and the numerical packages."""
