"""What generated code calls: from the live registry and its declarations to Python classes."""
