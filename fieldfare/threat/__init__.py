"""Preliminary extinction risk of taxa, after Walker et al. (2023). See docs/threat-methods.md."""
