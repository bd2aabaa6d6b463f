"""The headers that libclang reads before a C++ source."""
