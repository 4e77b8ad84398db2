"""Settings, URLs, commands and the embedded database."""
