"""The habitat ensemble: its training rows, evaluation, storage and maps."""
