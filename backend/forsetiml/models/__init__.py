"""Feature encoding and the learners."""
