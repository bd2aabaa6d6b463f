"""Small schemas and libraries for the tests of the schema layer."""

import json

import pytest

from stubgen.problems import StubgenError
from stubgen.schema.catalog import load_catalog
from tests.support import compile_library

ZOO = """{
  "format": 1,
  "libraries": {
    "zoo": {"location": "../build/libzoo.so", "exports": {"scale": {}}}
  },
  "types": {
    "zoo.Pair": {
      "library": "zoo",
      "size": 48,
      "constructor": {"kind": "explicit", "params": ["int"], "returns": "zoo.Pair"},
      "fields": [
        {"name": "a", "type": "int", "offset": 24, "size": 8},
        {"name": "b", "type": "Any", "offset": 32, "size": 16}
      ],
      "methods": [
        {"name": "grow", "params": ["float"], "returns": "None"}
      ]
    }
  },
  "functions": {
    "zoo.add": {"library": "zoo", "params": ["int", "Any"], "returns": "int", "doc": "Café"},
    "zoo.packed": {"library": "zoo"}
  }
}
"""


def catalog_of(folder, **files):
    """The catalog of the given files, where `zoo_json` stands for zoo.json."""
    for name, content in files.items():
        content = json.dumps(content, indent=1) if isinstance(content, dict) else content
        raw = content if isinstance(content, bytes) else content.encode()
        (folder / ".".join(name.rsplit("_", 1))).write_bytes(raw)
    return load_catalog(folder)


def problems_of(folder, **files):
    """What is wrong with the files, as printed but with bare file names."""
    with pytest.raises(StubgenError) as caught:
        catalog_of(folder, **files)
    return str(caught.value).replace(f"{folder}/", "").splitlines()


def plugin(name, *flags, **manners):
    """libNAME.so, which registers NAME.f and has the manners that plugin.c lists."""
    macros = (f"-D{macro.upper()}={value}" for macro, value in manners.items())
    return str(compile_library("plugin.c", f"-DNAME={name}.f", *macros, *flags, name=name))
