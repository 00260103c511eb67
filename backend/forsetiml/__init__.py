"""ForsetiML: a fairness workbench for decisions made about people from tables."""
