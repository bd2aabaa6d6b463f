"""The JSON and TOML files that hold a library's schema."""
