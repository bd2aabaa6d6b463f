"""One adapter for each framework, whose tensors then get it in place of the plain `Producer`.

No framework is imported here. One whose tensor has been passed is in `sys.modules` already.
"""
