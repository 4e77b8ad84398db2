"""Presence-background learners with scikit-learn's interface, and the plain arrays they fit."""
