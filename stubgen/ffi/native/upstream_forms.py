"""Whether values take the forms that upstream's ``tvm_ffi`` gives them, as some code expects."""

from typing import Any

PACKAGES: set[str | None] = set()
"""Those whose classes use `register_object`. With any of them, also None: values of no package."""

device_class: Any = None
"""The subclass of `Device` that such code wants its devices to have."""
