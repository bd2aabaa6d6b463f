import pytest

from stubgen.schema.layout import layout_of
from stubgen.schema.model import Default, EnumEntry, Param, Signature, TypeRef
from tests.schema.helpers import ZOO, catalog_of, problems_of

INT, STRING = TypeRef("int"), TypeRef("ffi.String")
DECLARED = """\
[libraries.farm]
location = "farm:farm"

[types."farm.Cow"]
declare = true
library = "farm"
size = 40
final = true
constructor.kind = "automatic"
fields.legs = { type = "int", offset = 24, size = 4, signed = false, default = 4 }
fields.weight = { type = "float", offset = 32, size = 8, writable = true }
methods.moo = { params = ["times: int"], returns = "ffi.String" }

[types."farm.Breed"]
declare = true
parent = "ffi.Enum"
entries.jersey.value = 0

[functions."farm.count"]
declare = true
library = "farm"
params = []
returns = "int"
"""


def test_it_adds_to_functions(tmp_path):
    overlay = """
        [functions."zoo.add"]
        params = ["a", "b: ffi.String"]
        defaults = { a = 7, b = { special = "none" } }
        doc = "Adds."
        rename = "plus"
        lookup = "lazy"
        [functions."zoo.packed"]
        skip = true
        [libraries.zoo.exports.scale]
        params = ["x: int"]
        returns = "int"
    """
    catalog = catalog_of(tmp_path, zoo_json=ZOO, zoo_toml=overlay)
    add = catalog.functions["zoo.add"]
    params = (Param(INT, "a", Default(7)), Param(STRING, "b", Default(None), is_restated=True))
    assert add.signature == Signature(params, INT)
    assert (add.doc, add.rename, add.lookup, add.library) == ("Adds.", "plus", "lazy", "zoo")
    assert catalog.functions["zoo.packed"].skip
    assert catalog.libraries["zoo"].exports[0].signature == Signature((Param(INT, "x"),), INT)


def test_it_adds_to_types_and_their_members(tmp_path):
    overlay = """
        [types."zoo.Pair"]
        rename = "Couple"
        accepts = ["int"]
        constructor = { params = ["a"], doc = "Makes one." }
        fields.a = { signed = false, rename = "first" }
        fields.b = { type = "ffi.String", skip = true }
        methods.grow.params = ["factor"]
    """
    pair = catalog_of(tmp_path, zoo_json=ZOO, zoo_toml=overlay).types["zoo.Pair"]
    a, b = pair.fields
    assert (pair.rename, pair.accepts) == ("Couple", (INT,))
    assert (a.signed, a.rename, a.offset, b.type, b.skip) == (False, "first", 24, STRING, True)
    assert pair.constructor.signature.params == (Param(INT, "a"),)
    assert pair.methods[0].signature.params == (Param(TypeRef("float"), "factor"),)


@pytest.mark.parametrize("table", ['functions."zoo.Pair"', 'types."zoo.Pair".constructor'])
def test_a_constructor_and_its_function_stay_alike(tmp_path, table):
    dump = ZOO.replace("zoo.add", "zoo.Pair")
    catalog = catalog_of(tmp_path, zoo_json=dump, zoo_toml=f'[{table}]\nparams = ["x", "y"]')
    constructor = catalog.types["zoo.Pair"].constructor
    assert constructor.kind == "function"
    assert constructor.signature == catalog.functions["zoo.Pair"].signature
    assert constructor.signature.params[0] == Param(INT, "x")


def test_it_declares_with_no_dump_at_all(tmp_path):
    catalog = catalog_of(tmp_path, farm_toml=DECLARED)
    assert [field.name for field in layout_of(catalog.lineage("farm.Cow")).fields] == [
        "legs",
        "weight",
    ]
    cow = catalog.types["farm.Cow"]
    assert (cow.constructor.kind, cow.fields[0].default) == ("automatic", Default(4))
    assert cow.methods[0].signature == Signature((Param(INT, "times"),), STRING)
    assert catalog.types["farm.Breed"].entries == (EnumEntry("jersey", 0),)
    assert catalog.functions["farm.count"].signature == Signature((), INT)


def test_a_declaration_still_holds_when_a_dump_has_the_entry(tmp_path):
    overlay = '[types."zoo.Pair"]\ndeclare = true\nsize = 48\nfields.a = {offset = 24, doc = "A."}'
    pair = catalog_of(tmp_path, zoo_json=ZOO, zoo_toml=overlay).types["zoo.Pair"]
    assert [field.doc for field in pair.fields] == ["A.", ""]


def test_needs_are_followed_through(tmp_path):
    overlay = """
        libraries.a.location = "p:a"
        libraries.b = { location = "p:b", needs = ["a"] }
        libraries.zoo.needs = ["b"]
    """
    assert catalog_of(tmp_path, zoo_json=ZOO, zoo_toml=overlay).libraries["zoo"].needs == ("a", "b")


ADD, PAIR = '[functions."zoo.add"]\n', '[types."zoo.Pair"]\n'


@pytest.mark.parametrize(
    ("overlay", "expected"),
    [
        ('\n[functions."zoo.ad"]', "functions.\"zoo.ad\" matches nothing; did you mean 'zoo.add'"),
        ("\n[functions.zoo.add]", "write a name that holds a dot in quotes"),
        ('\n[function."zoo.add"]', "unknown key 'function' in the file; did you mean 'functions'"),
        ("\n[libraries.zo]", "libraries.zo matches nothing"),
        ("\n[libraries.zoo.exports.scal]", "matches nothing; did you mean 'scale'"),
        ("[libraries.zoo]\nneeds = ['farm']", "unknown library 'farm'"),
        (PAIR + "fields.c.doc = ''", 'types."zoo.Pair".fields.c matches nothing'),
        (PAIR + "methods.gro.skip = true", "matches nothing; did you mean 'grow'"),
        (PAIR + "entries.red.skip = true", "entries.red matches nothing"),
        (PAIR + "size = 56", "size is 56, but the schema says 48"),
        (PAIR + "fields.a.type = 'float'", "the field is stored as int, not as float"),
        (PAIR + "fields.a.writable = true", "writable is true, but the schema says false"),
        (PAIR + "fields.a.default = 1979-05-27", "not a default; give a number"),
        (ADD + "params = ['a']", "lists 1 parameters, but there are 2"),
        (ADD + "params = ['a', 'a']", "two parameters are named 'a'"),
        (ADD + "params = ['a', 'ffi.Array[int]']", "needs both a name and a type"),
        (ADD + "params = ['a', 2]", "params[1] is 2, not a string"),
        (ADD + "params = 1\ndefaults.a = 1", "params is 1, not a list or a table"),
        (PAIR + "methods.sum.function = 1", "function is 1, not a string"),
        (PAIR + "methods.sum = 1", "not a table, a function's name, true or false"),
        (PAIR + "methods.sum = true", "sum cannot be true"),
        (ADD + "plugins = ['zo']", "unknown library 'zo'; did you mean 'zoo'"),
        (ADD + "defaults.c = 1", "the default for 'c' matches no parameter"),
        (ADD + "defaults.a = 1\nparams = ['a', 'b']", "has a default, but the next has none"),
        (ADD + "rename = 'class'", "'class' cannot be a name in Python"),
        (ADD + "lookup = 'eager'", "use cached or lazy"),
        (ADD + "library = 'zo'", "unknown library 'zo'"),
        (ADD + "returns = 'a[b'", "the type 'a[b' is malformed"),
        ('\n[functions."zoo.packed"]\nreturns = "int"', "are unknown; list them in `params`"),
        ('[functions."zoo.packed"]\nparams = ["int"]', "needs both a name and a type"),
    ],
)
def test_a_fault_is_reported_on_its_line(tmp_path, overlay, expected):
    (problem,) = problems_of(tmp_path, zoo_json=ZOO, zoo_toml=overlay)
    assert problem.startswith("zoo.toml:2: ")
    assert expected in problem


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("offset = 32", "offset = 24", "11: the field weight of farm.Cow overlaps the field legs"),
        ("offset = 32", "offset = 36", "11: the field weight of farm.Cow is out of range"),
        ("offset = 24", "offset = 0", '10: types."farm.Cow".fields.legs.offset is 0, not'),
        ('"ffi.Enum"', '"farm.Breed"', "16: inheritance cycle"),
        ('"ffi.Enum"', '"ffi.Enum"\nsize = 32', "17: the size 32 of farm.Breed is out of range"),
        (
            "entries.jersey.value = 0",
            "fields.x = { offset = 40, size = 8 }",
            "17: the field x of farm.Breed overlaps the field _str_index",
        ),
        (
            "jersey.value = 0",
            "jersey = {}",
            "17: types.\"farm.Breed\".entries.jersey has no 'value'",
        ),
    ],
)
def test_a_fault_in_a_hand_written_layout(tmp_path, old, new, expected):
    (problem,) = problems_of(tmp_path, farm_toml=DECLARED.replace(old, new))
    assert problem.startswith(f"farm.toml:{expected}")


def test_two_overlays_may_not_contradict_each_other(tmp_path):
    files = {"zoo_json": ZOO, "a_toml": ADD + "rename = 'x'", "b_toml": ADD + "doc = 'Adds.'"}
    assert catalog_of(tmp_path, **files).functions["zoo.add"].rename == "x"
    (problem,) = problems_of(tmp_path, b_toml=ADD + "\nrename = 'y'")
    assert problem.startswith("b.toml:3: two overlays disagree")
    assert "a.toml:2" in problem


@pytest.mark.parametrize("setting", ['functions."zoo.add".defaults.b', 'enums."zoo.E".entries.A'])
def test_two_overlays_may_not_differ_inside_a_table(tmp_path, setting):
    files = {"zoo_json": ZOO.replace('"Any"]', '"b: Any"]'), "a_toml": f"{setting} = 1"}
    catalog_of(tmp_path, **files, b_toml=f"{setting} = 1")
    (problem,) = problems_of(tmp_path, b_toml=f"{setting} = 2")
    assert problem.startswith(f"b.toml:1: two overlays disagree on {setting}: see a.toml:1")


def test_a_constructor_that_is_a_function_has_no_kind(tmp_path):
    dump, overlay = ZOO.replace("zoo.add", "zoo.Pair"), PAIR + "constructor.kind = 'explicit'"
    (problem,) = problems_of(tmp_path, zoo_json=dump, zoo_toml=overlay)
    assert problem.startswith("zoo.toml:2: the constructor is the function zoo.Pair")


@pytest.mark.parametrize(
    ("setting", "remedy"),
    [
        ('params = ["a", "b: str"]', "did you mean 'ffi.String'?"),
        ('returns = "Optional[zoo.Pear]"', "did you mean 'zoo.Pair'?"),
        ('returns = "Tensor"', "did you mean 'ffi.Tensor'?"),
        ('returns = "int | None"', "write a union as 'Optional[A]'"),
    ],
)
def test_a_misspelt_type_does_not_become_any(tmp_path, setting, remedy):
    [problem] = problems_of(tmp_path, zoo_json=ZOO, zoo_toml=f'[functions."zoo.add"]\n{setting}')
    assert problem.startswith("zoo.toml:2: no schema has the type") and remedy in problem


def test_a_type_or_library_may_be_declared_by_a_later_overlay(tmp_path):
    first = '[functions."zoo.add"]\nreturns = "farm.Cow"\nlibrary = "farm"'
    catalog = catalog_of(tmp_path, zoo_json=ZOO, a_toml=first, b_toml=DECLARED)
    assert catalog.functions["zoo.add"].signature.returns == TypeRef("farm.Cow")
