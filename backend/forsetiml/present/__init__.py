"""HTML reports and table exports."""
