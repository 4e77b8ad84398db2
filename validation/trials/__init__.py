"""Putting a map on trial without training one: an imported map, or another rule."""
