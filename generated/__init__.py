"""Bindings for TVM TIRx."""
