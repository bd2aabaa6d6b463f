"""Mistakes in an overlay's members, defaults, enums and rules, and what the last release took."""

import json
import tomllib
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stubgen.problems import StubgenError
from stubgen.schema.catalog import load_catalog
from stubgen.schema.forms import description
from stubgen.schema.forms.data_file import DataFile
from stubgen.schema.forms.json_reader import read_schema
from stubgen.schema.forms.json_writer import schema_text
from stubgen.schema.model import EMPTY_MAP, Default, TypeRef
from tests.schema.helpers import catalog_of, problems_of
from tests.schema.test_json_form import PUBLISHED

DUMP = {
    "format": 2,
    "types": {
        "z.Loc": {},
        "z.Node": {
            "constructor": {"kind": "automatic"},
            "fields": [{"name": "kind", "type": "int"}, {"name": "loc", "type": "z.Loc"}],
            "methods": [{"name": "grow", "params": ["z.Loc"]}],
        },
        "z.Leaf": {"parent": "z.Node"},
        "z.Type": {"fields": [{"name": "dtype", "type": "DataType"}]},
    },
    "functions": {
        "z.here": {"params": [], "returns": "z.Loc"},
        "z.add": {"params": ["a: z.Node", "b: int", "z.Loc"], "returns": "z.Node"},
        "z.size": {"params": ["node: z.Node"], "returns": "int"},
        "z.same": {"params": ["z.Node", "z.Node"], "returns": "bool"},
        "z.join": {"params": ["z.Node", "z.Node"], "returns": "z.Node"},
        "z.first": {"params": ["loc: z.Loc", "n: int"]},
        "z.maybe": {"params": ["loc: z.Loc"], "defaults": {"loc": None}},
        "z.echo": {"params": ["x: Any"]},
        "z.byte": {"params": [{"name": "n", "type": "int", "width": "uint8"}]},
        "z.packed": {},
        "z.name": {"params": ["z.Node", "z.Node"], "returns": "ffi.String"},
        "z.int": {"params": ["DataType", "int"], "returns": "z.Node"},
        "z.float": {"params": ["DataType", "float"], "returns": "z.Node"},
    },
}
NODE, FIRST, RULE = '[types."z.Node".methods]\n', '[functions."z.first"]\n', "[[parameters]]\n"
KIND = '\n[enums."z.Kind"]\nentries.A = 0'
BUILT = '__eq__ = "z.join"\n__ne__ = "z.join"\n'


def literals(**changes):
    """A sound table but for the one change, which stands on its second line."""
    sound = {"dtype": '["dtype"]', "int": '"z.int"', "float": '"z.float"', "operands": "{}"}
    lines = [f"{key} = {value}" for key, value in (changes | sound | changes).items()]
    return "\n".join(['[types."z.Node".literals]', *lines])


@pytest.mark.parametrize(
    ("overlay", "expected"),
    [
        (NODE + 'size = "z.sise"', "no schema has the function 'z.sise'; did you mean 'z.size'"),
        (NODE + 'first = "z.first"', "z.first does not take a z.Node as its first argument"),
        (NODE + 'here = "z.here"', "add `static = true`"),
        (NODE + '__radd__ = "z.add"', "does not take a z.Node as its second argument"),
        (NODE + '__add__ = "z.add"', "passes 2 of the arguments of z.add, which has 3"),
        (NODE + '__add__ = "z.size"', "which has only 1"),
        (NODE + 'p = { function = "z.same", property = true }', "give the others defaults"),
        (NODE + '__eq__ = "z.same"', "the inherited hash would be wrong"),
        (NODE + '__eq__ = "z.name"\n__hash__ = false', "gives ffi.String, but __eq__ needs bool"),
        (NODE + '__eq__ = "z.join"\n__hash__ = false', "give an `__ne__` that builds one too"),
        (NODE + BUILT + "__hash__ = true", "give `__bool__ = false` beside it"),
        (NODE + BUILT + "__bool__ = false", "give `__hash__ = true` beside it"),
        (NODE + "__hash__ = true", "only for an `__eq__` that builds an expression"),
        (NODE + "__iter__ = true", "__iter__ cannot be true"),
        (NODE + '__int__.refuse = "no"', "__int__ cannot be refused"),
        (NODE + '__bool__ = { refuse = "no", field = "kind" }', "so it has no other keys"),
        (NODE + '__add__ = { function = "z.join", operand = 1 }', "__add__ takes no `operand`"),
        (NODE + '__neg__ = { function = "z.join", operand = 1 }', "does not take that operand"),
        (NODE + '__neg__ = { function = "z.size", operand = 1 }', "does not take that operand"),
        (literals(dtype='["lc.dtype"]'), "no type has the field 'lc'; did you mean 'loc'"),
        (literals(dtype='["kind"]'), "the path 'kind' leads to no dtype"),
        (literals(dtype="[]"), "leads to no dtype"),
        (literals(int='"z.intt"'), "no schema has the function 'z.intt'; did you mean 'z.int'"),
        (literals(float='"z.int"'), "a dtype and a number of the type float"),
        (literals(operands='{ "y.*" = [0, 1] }'), "matches nothing"),
        (literals(operands='{ "z.join" = [0] }'), "one operand has no neighbour"),
        (literals(operands='{ "z.join" = [0, 2] }'), "z.join has no parameter at the position 2"),
        (literals(operands='{ "z.packed" = [0, 1] }'), "give it `params` if it has none"),
        (NODE + '__hash__ = "z.size"', "give `__eq__` beside it"),
        (NODE + '__ne__ = "z.same"', "from which Python derives it"),
        (NODE + '__getattr__ = "z.same"', "cannot make the special method __getattr__"),
        (NODE + "__len__ = false", "__len__ cannot be false"),
        (NODE + 'kind = "z.size"', "the name kind is taken in z.Node"),
        (NODE + 'grow = "z.size"', "the name grow is taken in z.Node"),
        (NODE + '_handle_ = "z.size"', "the name _handle_ is taken"),
        (NODE + '"a b" = "z.size"', "'a b' cannot be a name in Python"),
        (NODE + '__int__.field = "knd"', "has no field 'knd'; did you mean 'kind'"),
        (NODE + '__int__.field = "loc"', "the field loc gives z.Loc, but __int__ needs"),
        (NODE + '__add__.field = "kind"', "__add__ cannot read a field"),
        (NODE + "size.property = true", "give either `function` or `field`"),
        (NODE + '__len__ = { function = "z.size", static = true }', "can be only one of"),
        ('[types."ffi.Module".methods]\necho = "z.echo"', "belongs to the run time"),
        (FIRST + 'defaults.n = "1"', "the default is '1', but the parameter 'n' is int"),
        (FIRST + "defaults.n = 1.5", "the default is 1.5, but"),
        (FIRST + "defaults.n = []", "the default is a list, but"),
        (FIRST + "defaults.n = {}", "the default is ffi.Map, but"),
        (FIRST + 'defaults.n.special = "none"', "the default is None, but"),
        (FIRST + 'defaults.n.special = "native"', "the library makes no default"),
        (FIRST + 'defaults.n.function = "z.here"', "the default is z.Loc, but"),
        (FIRST + 'defaults.n.function = "z.size"', "since it takes arguments"),
        (FIRST + 'defaults.n.function = "z.her"', "did you mean 'z.here'"),
        (FIRST + 'params.loc.default.function = "z.here"', "has a default, but the next has none"),
        (FIRST + "params.n.nullable = true", "is int, for which the library refuses None"),
        (FIRST + 'params.loc.width = "int8"', "is z.Loc, so it has no width"),
        (FIRST + 'params.n.enum = "z.Knd"' + KIND, "did you mean 'z.Kind'"),
        (FIRST + 'params.n = { enum = "z.Kind", default = "B" }' + KIND, "has no entry 'B'"),
        (FIRST + 'params.n.type = "z.Kind"' + KIND, "add `enum = 'z.Kind'`"),
        (FIRST + 'params.2.name = "m"', "matches nothing; use one of 0, 1, loc, n"),
        (FIRST + 'params.1.name = "loc"', "two parameters are named 'loc'"),
        ('[functions."z.maybe"]\nparams.loc.nullable = false', "but that is its default"),
        ('[functions."z.byte"]\ndefaults.n = 256', "is uint8, which cannot hold the default 256"),
        ('\n[functions."z.packed"]\nparams.0.name = "a"', "are unknown; list them in `params`"),
        ('[types."z.Node"]\nfields.kind.default = "a"', "but the field 'kind' is int"),
        ('[types."z.Node"]\nfields.loc.enum = "z.Kind"' + KIND, "is z.Loc, so it has no enum"),
        ('[enums."z.Kind"]\nentries.value = 0', "keeps the name 'value' for itself"),
        ('[enums."z.Kind"]\nentries.A = "0"', "not an integer"),
        ('\n[enums."z.Kind"]', "has no 'entries'"),
        ('\n[enums."z.Loc"]\nentries.A = 0', "is the name of a type or a function too"),
        ("\n" + RULE + 'where.name = "nobody"\nnullable = false', "matches no parameter"),
        ("\n" + RULE + "nullable = false", "lacks a condition or a setting"),
        (RULE + 'where.derives_from = "z.Nod"\nnullable = false', "did you mean 'z.Node'"),
        (RULE + 'default = "a"\nwhere.name = "n"\nwhere.of = "z.first"', "the default is 'a'"),
        ('\nskip = ["y.*"]', "skip[0] matches nothing"),
    ],
)
def test_a_fault_is_reported_on_its_line(tmp_path, overlay, expected):
    [problem] = problems_of(tmp_path, z_json=DUMP, z_toml=overlay)
    assert problem.startswith("z.toml:2: ") and expected in problem


def _with_default(kind, value):
    dump = {"format": 1, "types": {"z.Loc": {}}, "functions": {"f": {"params": [f"x: {kind}"]}}}
    return {"z_json": dump, "z_toml": f"[functions.f]\ndefaults.x = {value}\n"}


@pytest.mark.parametrize("header", ["", "format = 2\n"])
@pytest.mark.parametrize(
    ("kind", "value"),
    [
        *[("float", "1"), ("int", "true"), ("bool", "0"), ("Any", "inf"), ("ffi.BigInt", "1")],
        *[("DataType", '"int8"'), ("Device", '"cpu"'), ("ffi.Object", '"a"'), ("Private", "1")],
        *[("Variant[int, std::string]", '"a"'), ("ffi.Shape", "[1]"), ("ffi.List[float]", "[1]")],
        *[(kind, '{ special = "none" }') for kind in ("z.Loc", "void*", "ffi.Function")],
    ],
)
def test_a_default_that_the_library_takes_is_accepted(tmp_path, header, kind, value):
    files = _with_default(kind, value)
    catalog = catalog_of(tmp_path, **files | {"z_toml": header + files["z_toml"]})
    assert type(catalog.functions["f"].signature.params[0].default) is Default


@pytest.mark.parametrize(
    "overlay",
    [
        '[functions."z.size"]\ndefaults.node = 1',  # C++ may convert it
        '[functions."z.echo"]\nparams = ["x: int"]\ndefaults.x = "a"',
        '[functions."z.packed"]\nparams = ["x: int"]\ndefaults.x.special = "none"',
        '[types."z.Node"]\nfields.loc.default.special = "none"',
    ],
)
def test_what_may_have_worked_in_format_1_is_refused_only_in_format_2(tmp_path, overlay):
    catalog_of(tmp_path, z_json=DUMP, z_toml=overlay)
    catalog_of(tmp_path, z_toml=f"format = 1\n{overlay}")
    [problem] = problems_of(tmp_path, z_toml=f"format = 2\n{overlay}")
    assert "the default is" in problem


def test_rules_fill_in_only_what_is_unsaid(tmp_path):
    overlay = """
        functions."z.same".params.1.nullable = true
        [[parameters]]
        where = { type = "z.Loc" }
        name = "place"
        default.function = "z.here"
        [[parameters]]
        where = { of = "z.j*", position = 1 }
        name = "right"
    """
    other = '[[parameters]]\nwhere.derives_from = "ffi.Object"\nnullable = false'
    catalog = catalog_of(tmp_path, z_json=DUMP, a_toml=overlay, b_toml=other)
    params = {name: f.signature.params for name, f in catalog.functions.items() if f.signature}
    here, node = Default(literal=False, function="z.here"), catalog.types["z.Node"]
    assert params["z.add"][2][1:3] == node.methods[0].signature.params[0][1:3] == ("place", here)
    assert (node.fields[1].default, node.fields[1].nullable) == (here, False)
    assert params["z.first"][0][1:3] == ("loc", None)  # a required parameter follows it
    assert (params["z.maybe"][0].default, params["z.maybe"][0].nullable) == (Default(None), None)
    assert [param.name for param in params["z.join"]] == [None, "right"]
    assert [param.nullable for param in params["z.add"]] == [False, None, False]
    assert params["z.same"][1].type == TypeRef("Optional", (TypeRef("z.Node"),))
    assert params["ffi.ArraySize"][0].nullable is None


@pytest.mark.parametrize(
    ("later", "has_default"),
    [
        ({"type": "int"}, False),
        ({"type": "int", "default": 1}, True),
        ({"type": "int", "kw_only": True}, True),
        ({"type": "z.Loc"}, True),
    ],
)
def test_a_rule_never_moves_a_parameter_of_an_automatic_constructor(tmp_path, later, has_default):
    child = {"parent": "z.Node", "constructor": {"kind": "automatic"}}
    types = DUMP["types"] | {"z.Twig": child | {"fields": [{"name": "later", **later}]}}
    overlay = RULE + 'where.type = "z.Loc"\ndefault.function = "z.here"'
    catalog = catalog_of(tmp_path, z_json=DUMP | {"types": types}, z_toml=overlay)
    assert bool(catalog.types["z.Node"].fields[1].default) == has_default


def test_containers_as_defaults_round_trip_in_a_dump(tmp_path):
    function = {"params": ["a: ffi.Array", "b: ffi.Map"], "defaults": {"a": [1, "x"], "b": {}}}
    text = json.dumps({"format": 2, "functions": {"f": function}})
    schema = read_schema(DataFile(tmp_path / "z.json", text))
    defaults = [param.default for param in schema.functions["f"].signature.params]
    assert defaults == [Default((1, "x")), EMPTY_MAP]
    written = json.loads(schema_text(schema, tmp_path))
    jsonschema.validate(written, PUBLISHED["dump"])
    assert written["functions"]["f"]["defaults"] == function["defaults"]


def test_the_published_schema_takes_the_fixture():
    text = Path(__file__).with_name("algebra.toml").read_text()
    jsonschema.validate(tomllib.loads(text), PUBLISHED["overlay"])


_WORDS = [*DUMP["types"], *DUMP["functions"], "z.Kind", "A", "int", "int8", "kind", "loc", "*", ""]
_VALUES = st.sampled_from(
    [*map(json.dumps, _WORDS), "0", "true", "false", "1.5", "[]", "[[]]", "{}", '["a"]']
    + [f'{{ function = "{word}" }}' for word in _WORDS]
)
_PLACES = [
    *(
        f'functions."z.add".params.{p}.{key}'
        for p in ("b", "2")
        for key in description.PARAM_CHANGES.members
    ),
    *(f'types."z.Node".fields.kind.{key}' for key in ("default", "enum", "nullable", "skip")),
    *(
        f'types."z.Leaf".methods.{m}.{key}'
        for m in ("m", "__int__")
        for key in description.ATTACHMENT.members
    ),
    *(f'types."z.Node".methods.{m}' for m in ("__radd__", "__eq__", "__hash__", "__exit__")),
    *(f'types."z.Node".methods.{m}' for m in ("__ne__", "__bool__")),
    *(f'types."z.Node".literals.{key}' for key in description.LITERALS.members),
    *('functions."z.first".params', 'types."z.Leaf".parent', 'enums."z.Kind".entries.A', "skip"),
]
_IN_RULES = [
    *(f"where.{key}" for key in description.WHERE.members),
    *(description.RULE.members.keys() - {"where"}),
]


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(
    st.dictionaries(st.sampled_from(_PLACES), _VALUES, max_size=4),
    st.dictionaries(st.sampled_from(sorted(_IN_RULES)), _VALUES, max_size=3),
)
def test_any_overlay_loads_or_is_refused_with_a_line(settings, rule):
    lines = [f"{key} = {value}" for key, value in settings.items()]
    lines += ["[[parameters]]"] * bool(rule) + [f"{key} = {value}" for key, value in rule.items()]
    folder = Path("/none")
    files = {folder / "z.json": json.dumps(DUMP), folder / "z.toml": "\n".join(lines)}
    try:
        assert "z.Node" in load_catalog(folder, pending=files).types
    except StubgenError as error:
        assert all(1 <= problem.line <= len(lines) and problem.remedy for problem in error.problems)
