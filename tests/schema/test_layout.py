import pytest

from stubgen.schema.catalog import load_catalog
from stubgen.schema.layout import layout_of
from tests.schema.helpers import catalog_of


def sized(size, parent="ffi.Object", **places):
    fields = [
        {"name": name, "type": "int", "offset": offset, "size": length}
        for name, (offset, length) in places.items()
    ]
    return {"parent": parent, "size": size, "fields": fields}


@pytest.fixture
def layout(tmp_path):
    def of(child):
        types = {"Base": sized(32, flag=(24, 1)), "Child": child}
        return layout_of(
            catalog_of(tmp_path, a_json={"format": 1, "types": types}).lineage("Child")
        )

    return of


@pytest.mark.parametrize(
    ("child", "names"),
    [
        (sized(24), []),
        (sized(40, b=(32, 8), a=(24, 4)), ["a", "b"]),
        (sized(32, "Base", in_padding=(28, 4)), ["flag", "in_padding"]),
        (sized(40, "Base", after_padding=(32, 4)), ["flag", "after_padding"]),
    ],
)
def test_mirrored(layout, child, names):
    found = layout(child)
    assert (found.mirrored, found.size) == (True, child["size"])
    assert [field.name for field in found.fields] == names


@pytest.mark.parametrize(
    ("child", "reason"),
    [
        ({}, "its size is not registered"),
        (sized(40, a=(32, 8)), "hidden member before the field a"),
        (sized(40, a=(24, 8)), "hidden members or a vtable (8 of 40 bytes)"),
        (sized(40, "Base", flag=(32, 8)), "two of its fields are named flag"),
        (sized(40, a=(24, 1), b=(25, 8)), "the field b is not aligned"),
        ({"size": 32, "fields": [{"name": "a", "type": "int"}]}, "the field a is not known"),
    ],
)
def test_opaque(layout, child, reason):
    found = layout(child)
    assert (found.mirrored, found.fields) == (False, ())
    assert reason in found.reason


def test_an_alias_is_left_out():
    found = layout_of(load_catalog(None).lineage("ffi.IntEnum"))
    assert [field.name for field in found.fields] == ["_int_index", "_str_index"]
