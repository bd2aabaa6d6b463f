"""The classes of libtvm_ffi's own types. Each module is imported on demand."""
