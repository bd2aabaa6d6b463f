"""The jinja2 templates, one for each kind of block."""
