"""The default learner and fair boosting, beside their peers."""
