"""The C ABI, libtvm_ffi and the operating system. Nothing here knows a Python class of an object."""
