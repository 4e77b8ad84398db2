"""Taxa, study areas, reports and their reviews."""
