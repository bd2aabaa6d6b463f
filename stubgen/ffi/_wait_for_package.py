"""Importing this empty module waits until `stubgen.ffi` has been imported completely.

Each public submodule imports it first. Python 3.11 can run a submodule while another thread is
still importing the package, and the two threads then deadlock over the modules that both need.
Any ``from package import name`` waits for the other thread, and this module is such a name.
"""
