"""Breaks a site of its own in the middle of its work. docs/reliability.md describes it."""
