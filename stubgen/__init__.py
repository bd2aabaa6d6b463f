"""Typed Python bindings for TVM FFI libraries, generated between markers."""

import os

# In a checkout, `templates`, `schemas` and `generated` stand beside this folder, not in it.
if not os.path.isdir(os.path.join(__path__[0], "templates")):
    __path__.append(os.path.dirname(__path__[0]))
