"""The freestanding C headers, which the libclang wheel lacks, in terms of its macros."""
