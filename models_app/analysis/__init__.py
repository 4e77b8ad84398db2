"""Maps and analyses that are derived from stored versions."""
