"""The classes of libtvm_ffi's own types: containers, tensors, streams and enums."""
