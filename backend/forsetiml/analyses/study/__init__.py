"""Cross-validated comparisons of interventions for the three fairness criteria."""
