"""The site itself: its first run, its state and its logo."""
