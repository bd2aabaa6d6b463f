"""All that `stubgen.loaders` uses of the run time beyond its public names. Not for programs."""

from . import platform
from .builtin.modules import ModuleLike
from .builtin.shapes import ShapeLike, measure
from .builtin.streams import import_for_stream, producers_stream, stream_handle
from .classes.scopes import Tensors, any_package
from .core import api
from .engine import engine, own
from .kernels.library_module import LibraryModule
from .kernels.linking import link
from .kernels.mapping import Mapping, open_mapping
from .locate import SEARCH_PATH_VARIABLE, locate, package_folders
from .values.errors import new_handle
from .values.scalars import unpack_device, unpack_dtype

__all__ = [
    "SEARCH_PATH_VARIABLE",
    "LibraryModule",
    "Mapping",
    "ModuleLike",
    "ShapeLike",
    "Tensors",
    "any_package",
    "api",
    "engine",
    "import_for_stream",
    "link",
    "locate",
    "measure",
    "new_handle",
    "open_mapping",
    "own",
    "package_folders",
    "platform",
    "producers_stream",
    "stream_handle",
    "unpack_device",
    "unpack_dtype",
]
