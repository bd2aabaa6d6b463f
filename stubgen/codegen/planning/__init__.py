"""Which files and blocks a package should have, and what its hand-written code defines."""
