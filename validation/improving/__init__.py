"""Maps that get better each season."""
