"""Acting on what the maps say."""
