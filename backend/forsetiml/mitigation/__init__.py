"""Bias mitigation methods as scikit-learn-style estimators."""
