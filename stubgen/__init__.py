"""Typed Python bindings for TVM FFI libraries, generated between markers."""
