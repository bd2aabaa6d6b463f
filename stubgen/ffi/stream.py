"""The stream helpers, under the module name that they have in upstream's ``tvm_ffi``."""

from .builtin.streams import StreamContext, get_raw_stream, use_raw_stream
from .frameworks.torch import use_torch_stream

__all__ = ["StreamContext", "get_raw_stream", "use_raw_stream", "use_torch_stream"]
