"""All that `stubgen.loaders` uses of the run time beyond its public names. Not for programs."""

from . import platform
from .builtin.shapes import ShapeLike, measure
from .builtin.streams import import_for_stream, producers_stream, stream_handle
from .classes.scopes import ANY_PACKAGE, Tensors, any_package
from .contents import has_one_owner, reachable
from .core import api, open_core
from .cpython import hand_over, immortal, may_still_be_used
from .engine import BARE, BY_VALUE, Handle, call_core, engine, own, set_raised
from .loading.clashes import may_register
from .loading.libraries import LOADING, open_handle
from .locate import SEARCH_PATH_VARIABLE, locate, package_folders
from .platform import unloading
from .shutdown import shutdown
from .values import memory
from .values.errors import new_handle, take_raised
from .values.functions import c_function
from .values.scalars import unpack_device, unpack_dtype
from .values.scope import Scope, Wrapper
from .values.signatures import lendable_parameters

__all__ = [
    "ANY_PACKAGE",
    "BARE",
    "BY_VALUE",
    "LOADING",
    "SEARCH_PATH_VARIABLE",
    "Handle",
    "Scope",
    "ShapeLike",
    "Tensors",
    "Wrapper",
    "any_package",
    "api",
    "c_function",
    "call_core",
    "engine",
    "hand_over",
    "has_one_owner",
    "immortal",
    "import_for_stream",
    "lendable_parameters",
    "locate",
    "may_register",
    "may_still_be_used",
    "measure",
    "memory",
    "new_handle",
    "open_core",
    "open_handle",
    "own",
    "package_folders",
    "platform",
    "producers_stream",
    "reachable",
    "set_raised",
    "shutdown",
    "stream_handle",
    "take_raised",
    "unloading",
    "unpack_device",
    "unpack_dtype",
]
