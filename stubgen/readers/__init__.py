"""Each reader gives a schema: of a loaded library, a C header, or C++ or Python sources."""
