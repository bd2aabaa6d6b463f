"""From the live registry and generated declarations to Python classes."""
