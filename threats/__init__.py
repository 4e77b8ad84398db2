"""Preliminary extinction risk on the site: assessments, stored models and their predictions."""
