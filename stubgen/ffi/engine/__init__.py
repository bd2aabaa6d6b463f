"""Raw memory and owned handles: what the ctypes engine and the accelerator both provide."""
