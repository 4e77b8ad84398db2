"""Counts of public reports, kept so that maps need not add them up."""
