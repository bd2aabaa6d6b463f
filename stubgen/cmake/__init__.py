"""The CMake files that a library's build includes."""
