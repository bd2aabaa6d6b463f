"""The ctypes engine. It is complete, and what it does is what the accelerator has to do."""
