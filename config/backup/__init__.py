"""Backing up a site's database, files and key, and restoring them."""
