"""Grids, layers and the rasters made from them."""
