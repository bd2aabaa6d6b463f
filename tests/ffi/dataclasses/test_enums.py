import copy
import pickle
from typing import ClassVar

import pytest

from stubgen import ffi
from stubgen.ffi import dataclasses as dc
from stubgen.ffi.dataclasses import Enum, IntEnum, StrEnum, auto, entry

pytestmark = [pytest.mark.portable, pytest.mark.newest]


class Planet(Enum, type_key="enum_tests.Planet"):
    moons: int
    note: str = ""
    venus = entry(0)
    earth = entry(moons=1, note="home")

    def is_lonely(self):
        return self.moons == 0


def test_entries_are_the_same_objects_everywhere(testing):
    earth = Planet.earth
    assert (earth.name, earth.value, earth.note, Planet.venus.is_lonely()) == (
        "earth",
        1,
        "home",
        1,
    )
    for back in (testing.echo(earth), copy.deepcopy(earth), pickle.loads(pickle.dumps(earth))):
        assert back is earth is Planet["earth"]
    assert isinstance(earth, ffi.Enum) and repr(earth) == "Planet('earth')"
    with pytest.raises(AttributeError, match="frozen"):
        earth.moons = 2
    with pytest.raises(TypeError, match="only one"):
        dc.replace(earth, moons=2)


def test_attributes_of_entries():
    size = Planet.def_attr("size")
    size[Planet.earth] = 1
    assert Planet.earth.attrs == {"size": 1} and Planet.venus not in size
    with pytest.raises(KeyError, match="no attribute 'size'"):
        size[Planet.venus]
    with pytest.raises(TypeError, match="an entry of Planet"):
        size["earth"] = 1


def test_values_aliases_and_names_alone():
    class Level(IntEnum, type_key="enum_tests.Level"):
        low = 1
        lowest = 1

    class Word(StrEnum, type_key="enum_tests.Word"):
        hello: ClassVar["Word"]

    assert list(Level) == [1] and Level.lowest is Level.low != Word.hello
    assert {"hello": 1}[Word.hello] == 1


@pytest.mark.parametrize(
    ("base", "body", "message"),
    [
        ("IntEnum", "a = auto()", "Bad.a needs a value of type int"),
        ("IntEnum", "a = 2**63", "outside the range"),
        ("StrEnum", "a = 1", "needs a value of type str"),
        ("StrEnum", "value: str", "another name"),
        ("Enum", "x: int; a = auto()", r"needs \['x'\]"),
        ("Enum", "x: int; a = entry(1, 2)", "takes the fields"),
        ("Enum", "x: int; a = entry('1')", "Bad.a.x: expected int"),
    ],
)
def test_a_bad_enum_leaves_its_key_free(base, body, message):
    names = dict(vars(dc), __name__=__name__)
    head = f"class Bad({base}, type_key='bad.enum{abs(hash(body))}'): "
    with pytest.raises((TypeError, OverflowError), match=message):
        exec(head + body, names)  # noqa: S102
    exec(head + "other: bool = True", names)  # noqa: S102
    assert list(names["Bad"]) == []


def test_an_enum_needs_a_key_of_its_own():
    with pytest.raises(TypeError, match="needs a key"):

        class Keyless(Enum):
            a = auto()

    with pytest.raises(TypeError, match="already registered"):

        class Taken(Enum, type_key="ffi.Array"):
            a = auto()


def test_defining_an_enum_again():
    def cell(body):
        names = dict(vars(dc), __name__=__name__)
        head = "class E(IntEnum, type_key='enum_tests.Again'): x: int = 0; "
        exec(head + body, names)  # noqa: S102
        return names["E"]

    old, new = cell("a = 1").a, cell("a = entry(value=1, x=5); b = 2")
    assert (old.same_as(new.a), old.x, list(new), type(new.a)) == (True, 5, [1, 2], new)
    for body, message in [("a = 3; b = 2", "is 1 already"), ("a = 1", "cannot be taken away")]:
        with pytest.raises(ValueError, match=message):
            cell(body)


def test_adding_entries_to_a_librarys_enum(isolated):
    code = """
        from typing import ClassVar
        import pickle, pytest
        from stubgen.ffi.dataclasses import Enum, IntEnum, StrEnum, entry, py_class, Object

        ffi.load_library("tvm_ffi:tvm_ffi_testing")

        class Variant(Enum, type_key="testing.TestEnumVariant", init=False):
            Alpha: ClassVar["Variant"]

        class Number(IntEnum, type_key="testing.TestCxxIntEnum"):
            low = entry(value=10)

        class Sign(StrEnum, type_key="testing.TestCxxStrEnum"):
            add = "+"

        @py_class
        class Holder(Object):
            number: Number

        held = testing.TestCxxEnumHolder(Number.low, Sign.add)
        assert held.priority.same_as(Number.low) and held.opcode.same_as(Sign.add)
        assert Holder(10).number is Number.low is pickle.loads(pickle.dumps(Number.low))
        with pytest.raises(ValueError, match="has no entry"):
            class Wrong(Enum, type_key="testing.TestEnumVariant"):
                Omega: ClassVar["Wrong"]
        print(list(Variant), testing.TestCxxIntEnum(10))
        """
    assert isolated(code) == "[Variant('Alpha'), Variant('Beta')] TestCxxIntEnum('low')\n"
