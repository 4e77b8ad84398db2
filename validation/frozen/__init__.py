"""Accuracy reports to keep, share and download."""
