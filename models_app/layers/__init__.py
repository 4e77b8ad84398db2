"""An area's environmental layers."""
