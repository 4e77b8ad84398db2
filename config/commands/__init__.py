"""Each command parses its options, calls one function and shows the result.

Commands import what they need inside their bodies, so that `--help` answers at once.
"""
