"""Functions with a contract: their checks, their outputs, and what the frameworks build on."""
