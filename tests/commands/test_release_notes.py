"""`diff` tells what breaks callers from what only adds."""

import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stubgen.changes import catalogs
from stubgen.changes.subtypes import Subtypes
from stubgen.schema.catalog import load_catalog
from stubgen.schema.forms.type_text import parse_type
from tests.project import Project, zoo_schema
from tests.support import ROOT, succeed

BREAKS, ADDS = True, False


def git(root, *words):
    settings = ("user.name=A", "user.email=a@example.org", "commit.gpgsign=0", "tag.gpgsign=0")
    succeed("git", *(word for each in settings for word in ("-c", each)), *words, cwd=root)


def tag_all(root, tag):
    git(root, "add", "-A")
    git(root, "commit", "--allow-empty", "-m", tag)
    git(root, "tag", tag)


@pytest.fixture
def project(tmp_path):
    """It lies below the top of its repository."""
    git(tmp_path, "init")
    project = Project(tmp_path / "python")
    tag_all(tmp_path, "v1")
    return project


def notes(folder, *versions):
    """Between two overlays of the zoo's schema, or two dumps."""
    loaded = []
    for version in versions:
        dump = version if isinstance(version, dict) else zoo_schema()
        texts = {folder / "zoo.json": json.dumps(dump)}
        texts |= {folder / "zoo.toml": version} if isinstance(version, str) else {}
        loaded.append(load_catalog(folder, None, texts))
    return sorted(
        (note.breaks, f"{note.subject}: {note.text}") for note in catalogs.compare(*loaded)
    )


def function(*params, returns="None", **defaults):
    return {
        "format": 3,
        "functions": {"f": {"params": params, "returns": returns, "defaults": defaults}},
    }


def test_the_notes_are_markdown_and_a_break_gives_1(project):
    assert project.run("diff") == (0, "Nothing has changed for callers since v1.\n", "")
    project.schema["functions"]["zoo.rest"] = {"library": "zoo"}
    project.schema["functions"]["zoo.feed"]["doc"] = "Another doc is no change."
    project.save_schema()
    added = "## Additions since v1\n\n- `zoo.rest`: added\n"
    assert project.run("diff") == (0, added, "")
    project.write("schemas/zoo.toml", 'functions."zoo.feed".rename = "give"\n')
    broken = "## Breaking changes since v1\n\n- `zoo.feed`: renamed to `zoo.give`\n\n"
    before = project.snapshot()
    assert project.run("diff") == (1, broken + added, "")
    assert project.snapshot() == before
    tag_all(project.root, "v2")
    assert project.run("diff").code == 0
    assert project.run("diff", "v1").out == broken + added


def test_the_old_settings_say_where_the_old_schemas_are(project):
    (project.root / "schemas").rename(project.root / "api")
    project.configure('schemas = "api"\n[tool.stubgen.packages.zoo]\nschemas = ["zoo"]')
    assert project.run("diff").code == 0
    tag_all(project.root, "v2")
    project.configure('schemas = "api"\n[tool.stubgen.packages.zoo]\ntensors = "torch"')
    code, out, _ = project.run("diff")
    assert code == 1 and "`zoo`: gives tensors as `torch`, where it was `caller`" in out


def test_before_there_were_schemas_all_is_new(tmp_path):
    git(tmp_path, "init")
    tag_all(tmp_path, "v0")
    code, out, _ = Project(tmp_path).run("diff")
    assert code == 0 and "- `zoo.Animal`: added" in out


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_old_file_is_read_as_it_was_saved(project, encoding):
    overlay = 'functions."zoo.feed".rename = "give"\n'
    project.write("schemas/zoo.toml", overlay.replace("\n", "\r\n").encode(encoding))
    tag_all(project.root, "v2")
    project.write("schemas/zoo.toml", overlay)
    assert project.run("diff") == (0, "Nothing has changed for callers since v2.\n", "")


def test_what_cannot_be_compared_is_an_error(project):
    def refusal(*words):
        code, out, err = project.run("diff", *words)
        assert (code, out) == (2, "")
        return err

    assert "git knows no revision 'v9'" in refusal("v9")
    assert "git knows no revision '--all'" in refusal("--", "--all")
    project.write("schemas/zoo.toml", "\n[functions\n")
    tag_all(project.root, "v2")
    (project.root / "schemas/zoo.toml").unlink()
    assert refusal().startswith("v2:schemas/zoo.toml:2: invalid TOML")
    git(project.root, "tag", "-d", "v1", "v2")
    assert "no tag leads to this commit; name a revision" in refusal()
    shutil.rmtree(project.root.parent / ".git")
    assert "a project that git tracks" in refusal()


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            ("a: int", "b: int"),
            ("b: int", "a: int"),
            (BREAKS, "were `(a, b)` and are now `(b, a)`"),
        ),
        (("a: int",), ("b: int",), (BREAKS, "`a` is now `b`")),
        (("a: int",), ("int",), (BREAKS, "`a` is now parameter 1")),
        (("int",), ("a: int",), (ADDS, "parameter 1 is now named `a`")),
        (("a: int",), (), (BREAKS, "no longer takes `a`")),
        ((), ("a: int",), (BREAKS, "now needs `a`")),
        (("a: float",), ("a: int",), (BREAKS, "`a` takes `int`, where it took `float`")),
        (("a: int",), ("a: Optional[int]",), (ADDS, "takes `Optional[int]`")),
        (("a: DLTensor*", "b: std::string"), ("a: ffi.Tensor", "b: ffi.String"), None),
        *(
            ([{"type": "int", "width": old}], [{"type": "int", "width": new}], (breaks, new))
            for old, new, breaks in [("int64", "int32", BREAKS), ("uint8", "int16", ADDS)]
        ),
        (["int"], [{"type": "int", "width": "int32"}], None),
    ],
)
def test_parameters(tmp_path, old, new, expected):
    found = notes(tmp_path, function(*old), function(*new))
    assert [(breaks, expected[1] in text) for breaks, text in found] == (
        [(expected[0], True)] if expected else []
    ), found


def test_defaults_and_results(tmp_path):
    plain, one, nan = (function("a: float", **d) for d in ({}, {"a": 1}, {"a": {"special": "nan"}}))
    assert notes(tmp_path, plain, one) == [(ADDS, "f: `a` now defaults to `1`")]
    assert notes(tmp_path, one, plain) == [(BREAKS, "f: `a` no longer defaults to `1`")]
    assert notes(tmp_path, one, nan) == [(BREAKS, "f: `a` defaults to `nan`, where it was `1`")]
    assert notes(tmp_path, nan, nan) == notes(tmp_path, one, function("a: float", a=1.0)) == []
    assert notes(tmp_path, function(), one) == [(ADDS, "f: also takes `a`")]
    inserted = function("b: int", "a: float", b=0, a=1)
    assert (BREAKS, "f: the parameters were `(a)` and are now `(b, a)`") in notes(
        tmp_path, one, inserted
    )
    sure, maybe = function(returns="int"), function(returns="Optional[int]")
    assert notes(tmp_path, sure, maybe) == [
        (BREAKS, "f: gives `Optional[int]`, where it gave `int`")
    ]
    assert [breaks for breaks, _ in notes(tmp_path, maybe, sure)] == [ADDS]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("", 'skip = ["zoo.feed"]', [(BREAKS, "zoo.feed: removed")]),
        (
            'functions."zoo.feed".params.animal.nullable = true',
            "",
            [
                (
                    BREAKS,
                    "zoo.feed: `animal` takes `zoo.Animal`, where it took `Optional[zoo.Animal]`",
                )
            ],
        ),
        (
            'enums."zoo.Act".entries = {A = 0, B = 1, C = 2}',
            'enums."zoo.Act".entries = {A = 0, D = 1, B = 2}',
            [
                (ADDS, "zoo.Act.D: added"),
                (BREAKS, "zoo.Act.B: is 2, where it was 1"),
                (BREAKS, "zoo.Act.C: removed"),
            ],
        ),
        (
            "",
            'types."zoo.Animal".fields.legs.rename = "paws"',
            [(BREAKS, "zoo.Animal.legs: renamed to `paws`")],
        ),
    ],
)
def test_overlays_count(tmp_path, old, new, expected):
    assert notes(tmp_path, old, new) == expected


def test_a_deprecation_breaks_nothing(tmp_path):
    old, new = function(), function()
    new["functions"]["f"]["deprecated"] = "Use g."
    assert notes(tmp_path, old, new) == [(ADDS, "f: is deprecated: Use g.")]


def test_classes(tmp_path):
    def changed(edit, start=lambda animal, cat: None):
        old, new = zoo_schema(), zoo_schema()
        start(*old["types"].values())
        edit(*new["types"].values())
        return notes(tmp_path, old, new)

    def narrowed(animal, cat):
        animal["fields"][0].update(offset=28, size=4)

    def grown(animal, cat):
        cat.update(size=40, fields=[{"name": "age", "type": "int", "offset": 32, "size": 8}])

    def made(**legs):
        def edit(animal, cat):
            animal["constructor"] = {"kind": "automatic"}
            animal["fields"][0].update(legs)

        return edit

    def with_method(index, *overloads):
        method = {"name": "m", "overloads": [{"params": [each]} for each in overloads]}
        return lambda *types: types[index].update(methods=[method])

    assert changed(narrowed) == [
        (BREAKS, "zoo.Animal: has another layout: `legs` moved or changed size")
    ]
    assert changed(grown) == [
        (ADDS, "zoo.Cat.age: added"),
        (BREAKS, "zoo.Cat: has another layout: 40 bytes, where it had 32"),
    ]
    assert changed(lambda animal, cat: cat.pop("parent")) == [
        (BREAKS, "zoo.Cat: no longer derives from `zoo.Animal`")
    ]
    assert changed(lambda animal, cat: animal.update(final=True)) == [
        (BREAKS, "zoo.Animal: is now final")
    ]
    assert changed(made()) == [(ADDS, "zoo.Animal.__init__: added")]
    assert changed(made(), made(writable=True)) == [(BREAKS, "zoo.Animal.legs: is now read-only")]
    assert changed(made(kw_only=True), made()) == [
        (BREAKS, "zoo.Animal.__init__: the parameters were `(legs)` and are now `(*, legs)`")
    ]
    assert changed(made(default=2), made(default=4))[0][0] == BREAKS
    moved_up = changed(with_method(0, "int", "Device"), with_method(1, "int", "Device"))
    assert moved_up == [(ADDS, "zoo.Animal.m: added")]
    assert changed(with_method(1, "int", "ffi.String"), with_method(1, "int", "Device")) == [
        (ADDS, "zoo.Cat.m: has the new overload `(ffi.String) -> Any`"),
        (BREAKS, "zoo.Cat.m: no longer has the overload `(Device) -> Any`"),
    ]


def test_exports_are_known_by_their_names_in_python(tmp_path):
    def exports(name, **library):
        return {"format": 3, "libraries": {name: {**library, "exports": {"run": {}}}}}

    here, there = exports("a", location="./a.so"), exports("b", location="./b.so")
    assert notes(tmp_path, here, there) == []
    assert notes(tmp_path, here, exports("a")) == [(BREAKS, "run: renamed to `a.Kernels.run`")]


def test_a_c_header(project):
    def dump(text):
        project.write("zoo.h", text)
        project.succeed("dump", "--header", "zoo.h", "-o", "schemas/zoo_abi.json")

    dump("enum E { A, B };\nstruct S { int x; };\nint f(int a);\nint g(void);\nint h(int);\n")
    tag_all(project.root, "v2")
    dump(
        "enum E { A, C, B };\nstruct S { char c; int x; };\n/// Doc.\nint f(int b);\nint h(double);\n"
    )
    code, out, _ = project.run("diff")
    assert code == 1 and [line for line in out.splitlines() if line.startswith("-")] == [
        "- `B`: is 2, where it was 1",
        "- `S`: has other members or another layout",
        "- `g`: removed",
        "- `h`: has another type",
        "- `C`: added",
    ]


@pytest.fixture(scope="module")
def types(tmp_path_factory):
    folder = tmp_path_factory.mktemp("subtypes")
    return Subtypes(load_catalog(folder, None, {folder / "zoo.json": json.dumps(zoo_schema())}))


@pytest.mark.parametrize(
    ("wide", "narrow"),
    [
        ("zoo.Animal", "zoo.Cat"),
        ("ffi.Array[float]", "std::vector[int]"),
        ("ffi.Array[Variant[int, Device]]", "Tuple[int, Device]"),
        ("ffi.Map[ffi.String, Any]", "ffi.Map[ffi.String, int]"),
        ("ffi.Function[Any, zoo.Cat]", "ffi.Function[int, zoo.Animal]"),
        ("ffi.Array[int]", "std::array[int, 3]"),
    ],
)
def test_one_type_is_wider(types, wide, narrow):
    wide, narrow = parse_type(wide), parse_type(narrow)
    assert types.takes(wide, narrow) and not types.takes(narrow, wide)


TYPES = st.recursive(
    st.sampled_from(["bool", "int", "float", "Any", "zoo.Cat", "zoo.Animal", "DLTensor*"]),
    lambda inner: st.builds("{}[{}]".format, st.sampled_from(["Optional", "ffi.Array"]), inner)
    | st.builds(
        "{}[{}, {}]".format, st.sampled_from(["Variant", "Tuple", "ffi.Map"]), inner, inner
    ),
    max_leaves=4,
)


@given(TYPES, TYPES)
def test_a_union_takes_each_of_its_choices_and_results_are_stricter(types, first, second):
    union, first, second = map(parse_type, (f"Variant[{first}, {second}]", first, second))
    assert types.takes(union, first) and types.includes(union, second)
    assert types.takes(first, second) or not types.includes(first, second)


def test_the_shipped_schemas_equal_themselves():
    both = (load_catalog(ROOT / "schemas") for _ in range(2))
    assert [*catalogs.compare(*both)] == []


def kernel(x, w="any[*]", out=None):
    tables = {"out": ("out", out), "x": ("in", x), "w": ("in", w)}
    params = [
        {"name": name, "type": "DLTensor*", "access": access} | ({"tensor": text} if text else {})
        for name, (access, text) in tables.items()
    ]
    return function(*params)


@pytest.mark.parametrize(
    ("old", "new", "breaks"),
    [
        (kernel("int8|int16[n]"), kernel("int8[n]"), [True]),
        (kernel("int8[n]"), kernel("any[n] strided"), [False]),
        (kernel("int8[n] strided"), kernel("int8[n] strided_rows"), [True]),
        (kernel("int8[n]"), kernel("int8[n] cuda"), [True]),
        (kernel("int8[n]", "int8[2 * n]"), kernel("int8[k]", "int8[2 * k]"), []),
        (kernel("int8[n]", "int8[m]"), kernel("int8[n]", "int8[n]"), [True]),
        (kernel("int8[n]", "int8[n]"), kernel("int8[n]", "int8[m]"), [False]),
        (kernel("int8[4]"), kernel("int8[*, _]"), [False]),
        (kernel("int8[..., n]"), kernel("int8[n]"), [True]),
        (kernel(None), kernel("int8[n]"), [True]),
        (
            kernel("int8[n]", out="int8[n]"),
            kernel("int8[n]", out="int8|int16[n]"),
            [False, True, True],
        ),
    ],
)
def test_a_narrower_contract_is_a_break(tmp_path, old, new, breaks):
    assert [is_break for is_break, _ in notes(tmp_path, old, new)] == breaks
