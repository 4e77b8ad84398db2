"""Fieldfare and the tools that it replaces, side by side: `python -m benchmarks.peers`."""
