"""Whether a newer map is better, and what retraining gains."""
