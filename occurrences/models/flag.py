"""Automatic doubts about a report, which order the review queue."""
