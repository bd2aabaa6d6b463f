"""Python files as verbatim text and marker blocks: finding, reading and safely writing them."""
