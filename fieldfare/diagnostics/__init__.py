"""Evaluating and explaining a stored suitability model."""
