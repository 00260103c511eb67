"""The kinds of analysis, each a spec, a workflow and a result."""
