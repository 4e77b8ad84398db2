"""Testing a map against reports that it was not trained on."""
