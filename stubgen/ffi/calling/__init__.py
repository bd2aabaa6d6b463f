"""Converting values and calling functions, in both directions."""
