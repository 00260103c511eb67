"""Every feature, through every interface, on tables of many shapes."""
