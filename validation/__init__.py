"""Scores, accuracy reports and retraining."""
