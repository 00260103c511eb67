"""Audits of recorded outcomes, decisions and scores."""
