"""Values and calls. There are two engines, ctypes and C, and `current` has the one in use."""
