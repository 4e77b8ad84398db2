"""Layers, and the model versions trained on them."""
