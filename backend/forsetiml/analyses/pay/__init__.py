"""Pay equity: the reported gaps, the adjusted gap, and the raises that close it."""
