"""Libraries that can be unloaded again, and what their kernels need to run."""
