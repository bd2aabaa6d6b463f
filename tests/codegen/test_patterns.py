"""`__match_args__` follows the constructor, as far as that is certain."""

import pytest

from tests.codegen.helpers import SECTION, declared, project_with
from tests.project import block
from tests.support import run_python

BASES = declared("types", "zoo.Place") + declared(
    "types", "zoo.Node", 'fields.place.type = "zoo.Place"'
)
PAIR = {"a": "zoo.Animal", "b": "zoo.Animal"}


def match_args(root, overlay, text=None, function=None):
    """Of the class itself: the run time would give all fields to one that had none."""
    blocks = [block("object/zoo.Node"), text or block("object/zoo.It")]
    project = project_with(root, {"a.py": SECTION + "\n\n".join(blocks)}, BASES + overlay)
    if function is not None:
        project.schema["functions"]["zoo.It"] = function
        project.save_schema()
    project.succeed("update")
    done = run_python("from zoo.a import It; print(*vars(It)['__match_args__'])", cwd=root)
    return done.stdout.strip()


def child(fields, *more):
    settings = [f'fields.{name}.type = "{kind}"' for name, kind in fields.items()]
    return declared("types", "zoo.It", 'parent = "zoo.Node"', *settings, *more)


@pytest.mark.parametrize(
    ("fields", "params", "expected"),
    [
        (PAIR, ["b: Any", "place: Any", "a: Any"], "b place a"),
        (PAIR, ["a_: Any", "_b: Any"], "a b"),
        (PAIR, ["a: zoo.Animal", "other: zoo.Animal", "place: zoo.Place"], "a"),
        (PAIR, ["zoo.Animal", "zoo.Animal", "zoo.Place"], "a b place"),
        (PAIR, ["zoo.Place", "zoo.Animal", "zoo.Animal"], "place a b"),
        (PAIR, ["b: zoo.Animal", "zoo.Animal"], "b a"),
        (PAIR, ["zoo.Animal"], ""),
        (PAIR, ["zoo.Animal", "zoo.Animal", "zoo.Animal"], ""),
        (PAIR, ["zoo.Animal", "zoo.Place", "zoo.Animal"], ""),
        (PAIR, [], ""),
        (PAIR, None, ""),
        ({"n": "int", "pet": "zoo.Animal"}, ["zoo.Cat", "zoo.Place"], "pet place"),
        ({"n": "int", "pet": "zoo.Animal"}, ["zoo.Cat", "int"], "pet"),
        ({"n": "int", "pet": "Optional[zoo.Cat]"}, ["int", "zoo.Cat"], "n pet"),
        ({}, ["int"], ""),
    ],
)
def test_a_constructor_function(tmp_path, fields, params, expected):
    function = {} if params is None else {"params": params}
    assert match_args(tmp_path, child(fields), function=function) == expected


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ([], "place a b"),
        (["fields.a.skip = true"], "place b"),
        (['constructor.params = ["b: Any", "a: Any"]', 'fields.b.rename = "c"'], "c a"),
        (['constructor.params = ["a: Any", "b: Any"]', "fields.a.skip = true"], ""),
        (['constructor.kind = "automatic"', 'fields.a.default.special = "none"'], "place b a"),
        (['constructor.kind = "automatic"', "fields.a.kw_only = true"], "place b"),
        (['constructor.kind = "automatic"', "fields.a.init = false"], "place b"),
        (['constructor.kind = "automatic"', "fields.a.skip = true"], "place"),
    ],
)
def test_other_constructors_and_none(tmp_path, settings, expected):
    assert match_args(tmp_path, child(PAIR, *settings)) == expected


@pytest.mark.parametrize(
    ("member", "expected"),
    [("def __init__(self, b, /, a, size, place): ...", "b a"), ("__match_args__ = ('b',)", "b")],
)
def test_hand_written_members_decide(tmp_path, member, expected):
    text = f"class It(Node):\n{block('object/zoo.It', indent='    ')}\n    {member}\n"
    assert match_args(tmp_path, child(PAIR), text) == expected
