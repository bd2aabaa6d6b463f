"""Libraries of kernels: loading them, what they need to run, and unloading them again."""
