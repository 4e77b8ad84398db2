"""A version's model card, and the diagnostics behind it."""
