"""A Python name for everything, clear of all that could shadow it."""
