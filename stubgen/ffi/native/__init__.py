"""The C ABI, libtvm_ffi and the operating system. Nothing here knows a Python class of an object."""

RUN_TIME = __name__.rpartition(".")[0]
"""This copy's name for `stubgen.ffi`."""
