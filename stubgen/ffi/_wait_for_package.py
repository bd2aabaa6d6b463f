"""The first import of each module that programs may import without `stubgen.ffi`.

Older Pythons run such a module while another thread is still importing the package, and the two
threads then deadlock over the modules that both need. To import a name from the package, such as
this one, waits for that thread.
"""
