"""Where to search next, and what a piece of land holds."""
