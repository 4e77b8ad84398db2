"""What each expert reviews."""
