"""The `cdecl` of users' ``c/`` blocks. It refuses what ctypes would cut short, misread or lose."""
