"""What retraining stores."""
