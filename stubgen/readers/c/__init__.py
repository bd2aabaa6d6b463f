"""Reading a C header with libclang."""
