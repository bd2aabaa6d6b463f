"""The object model, through generated classes."""

import abc
import copy
import ctypes
import inspect
import pickle
import weakref

import numpy as np
import pytest

from stubgen import ffi
from tests.support import run_python

pytestmark = [pytest.mark.portable, pytest.mark.processor]

RANGES = {"i8": (-128, 127), "u8": (0, 255), "i16": (-(2**15), 2**15 - 1), "u16": (0, 2**16 - 1)}
RANGES |= {"i32": (-(2**31), 2**31 - 1), "u32": (0, 2**32 - 1), "i64": (-(2**63), 2**63 - 1)}
RANGES |= {"u64": (0, 2**64 - 1), "maybe": RANGES["i16"]}


def test_keywords_defaults_and_keyword_only_fields(testing):
    cls = testing.TestCxxAutoInitKwOnlyDefaults
    made = cls(1, k_required=3)
    fields = made.p_required, made.p_default, made.k_required, made.k_default, made.hidden
    assert fields == (1, 11, 3, 22, 33)
    assert inspect.signature(cls).parameters["k_required"].kind is inspect.Parameter.KEYWORD_ONLY
    for args, keywords in [((1,), {}), ((1, 2, 3), {}), ((1,), {"k_required": 3, "hidden": 1})]:
        with pytest.raises(TypeError):
            cls(*args, **keywords)


def test_inherited_fields_take_their_place_in_the_constructor(testing):
    child = testing.TestCxxAutoInitChild(1, 2, child_kw_only=3)
    assert (child.parent_required, child.child_required, child.parent_default) == (1, 2, 5)


def test_a_factory_runs_for_each_object(menagerie):
    menagerie.Widths().made.append(8)
    assert menagerie.Widths().made == [7]


def test_a_type_without_a_constructor_says_so(testing):
    for cls in testing.TestCxxNoAutoInit, ffi.Tensor, ffi.ObjectRef:
        with pytest.raises(TypeError, match="no constructor"):
            cls()


def test_the_class_follows_what_a_constructor_function_returns(menagerie):
    assert menagerie.Shifty(1).weight == 1.5
    assert type(menagerie.Shifty(-1)) is menagerie.Node


def test_subclasses_written_in_python(testing):
    class Twin(testing.TestObjectBase):
        def __init__(self, number):
            super().__init__(v_i64=number)
            self.note = "mine"

    class Mongrel(testing.TestObjectBase, testing.SchemaAllTypes):
        pass

    for twin in Twin(4), copy.copy(Twin(4)), copy.deepcopy(Twin(4)):
        assert (type(twin), twin.add_i64(1), twin.note) == (Twin, 5, "mine")
    with pytest.raises(TypeError, match="is no Mongrel"):
        Mongrel()


def test_methods(testing):
    made = testing.SchemaAllTypes.make_with(1, 2.0, "s")
    assert (type(made), made.add_int(2), made.append_int([1], 2)) == (type(made), 3, [1, 2])
    assert made.make_with(5, 0.0, "").v_int == 5
    assert testing.TestIntPair.sum.__doc__ == "Method to compute sum of a and b"
    assert pickle.loads(pickle.dumps(testing.add_one)) is testing.add_one


def test_fields_of_every_kind(testing):
    made = testing.SchemaAllTypes.make_with(1, 2.0, "s")
    values = {
        "v_bool": False,
        "v_float": 0.1,
        "v_device": ffi.Device("cuda:2"),
        "v_dtype": ffi.DataType("int8"),
        "v_string": "a string on the heap",
        "v_bytes": b"\0\1",
        "v_opt_int": 3,
        "v_opt_str": None,
        "v_map_str_arr_int": {"a": [1]},
        "v_opt_arr_variant": [1, "two"],
    }
    for name, value in values.items():
        setattr(made, name, value)
    assert {name: getattr(made, name) for name in values} == values
    with pytest.raises(TypeError):
        made.v_int = "text"


def test_read_only_fields(testing):
    pair = testing.TestIntPair(1, 2)
    with pytest.raises(AttributeError, match="read-only"):
        pair.a = 5
    with pytest.raises(AttributeError):
        del pair.a
    assert pair.a == 1


@pytest.mark.newest
def test_mirrored_and_opaque_layouts(testing):
    made = testing.TestCxxClassDerivedDerived(1, -2, 3.0, True)
    raw = made.Obj.from_address(made.__chandle__())
    assert (raw.v_i64, raw.v_i32, raw.v_f32, raw.v_bool) == (1, -2, 8.0, True)
    assert (made.v_i64, made.v_i32, made.v_f32, made.v_bool) == (1, -2, 8.0, True)
    assert testing.TestCxxClassHiddenField(1, 2).v_i32 == 2
    assert testing.TestCxxClassPolymorphic(7).v_i64 == 7
    assert ctypes.sizeof(testing.TestCxxClassPolymorphic.Obj) == ctypes.sizeof(ffi.ObjectHeader)


@pytest.mark.parametrize("name", RANGES)
def test_integers_must_fit_their_fields(menagerie, name):
    low, high = RANGES[name]
    made = menagerie.Widths()
    for value in low, high:
        setattr(made, name, value)
        assert getattr(made, name) == getattr(menagerie.Widths(**{name: value}), name) == value
    for value in low - 1, high + 1, np.uint64(2**63) if low else np.int8(-1), 2**100:
        with pytest.raises(OverflowError, match=name):
            setattr(made, name, value)
        with pytest.raises(OverflowError, match=name):
            menagerie.Widths(**{name: value})
    assert getattr(made, name) == high


def test_an_unbound_type_has_its_members_by_reflection(menagerie):
    stranger = menagerie.stranger()
    assert isinstance(stranger, menagerie.Node) and ffi.type_key(stranger) == "elsewhere.Stranger"
    assert (stranger.id, stranger.from_, stranger.shout("!")) == (0, "afar", "afar!")
    assert pickle.loads(pickle.dumps(stranger)).from_ == "afar"


def test_frozen_records_compare_by_their_fields(testing):
    pair = testing.TestIntPair
    assert pair(1, 2) == pair(1, 2) != pair(1, 3)
    assert pair(1, 2) < pair(1, 3) <= pair(1, 3) < pair(2, 0)
    assert len({pair(1, 2), pair(1, 2), pair(2, 1)}) == 2
    assert testing.TestCompare(1, "a", 5) == testing.TestCompare(1, "a", 6)
    assert hash(testing.TestHash(1, "a", 5)) == hash(testing.TestHash(1, "a", 6))


def test_types_with_their_own_rules(testing):
    custom = testing.TestCustomCompare
    assert custom(1, "a") == custom(1, "b") < custom(2, "a")
    assert hash(testing.TestCustomHash(1, "a")) == hash(testing.TestCustomHash(1, "b"))
    with pytest.raises(TypeError, match="unhashable"):
        hash(testing.TestEqWithoutHash(1, "a"))


def test_mutable_objects_and_ir_nodes_compare_by_identity(testing, menagerie):
    for make in testing.TestObjectBase, lambda: menagerie.Node(1):
        one = make()
        assert one != make() and {one: 1}[testing.echo(one)] == 1
        with pytest.raises(TypeError):
            sorted([one, make()])


def test_structural_equality(menagerie):
    one, same, other = ([menagerie.Node(n)] for n in (1, 1, 2))
    assert ffi.structural_equal(one, same) and not ffi.structural_equal(one, other)
    assert ffi.structural_hash(one) == ffi.structural_hash(same) != ffi.structural_hash(other)
    assert {ffi.StructuralKey(one): 1}[ffi.StructuralKey(same)] == 1


def test_copies(testing):
    inner = testing.TestObjectBase(1)
    outer = testing.TestDeepCopyEdges(None, inner)
    assert copy.copy(outer).v_obj.same_as(inner) and not copy.copy(outer).same_as(outer)
    copy.deepcopy(outer).v_obj.v_i64 = 2
    assert inner.v_i64 == 1
    for operation in copy.copy, copy.deepcopy, pickle.dumps:
        with pytest.raises(TypeError, match=r"testing\.TestNonCopyable"):
            operation(testing.TestNonCopyable(1))


@pytest.mark.newest
def test_a_pickle_opens_in_a_new_process(testing, project, tmp_path):
    data = pickle.dumps([testing.TestIntPair(1, 2), testing.TestEnumVariant.Beta])
    code = f"import pickle; pair, entry = pickle.loads({data!r}); print(pair.sum(), repr(entry))"
    assert run_python(code, cwd=project).stdout == "3 TestEnumVariant('Beta')\n"


def test_repr_patterns_and_weak_references(testing):
    pair = testing.TestIntPair(1, 2)
    assert repr(pair) == "testing.TestIntPair(a=1, b=2)"
    match pair:
        case testing.TestIntPair(a, b=2):
            assert a == 1
        case _:
            pytest.fail("no class pattern matched")
    reference = weakref.ref(pair)
    assert reference() is pair
    del pair
    assert reference() is None


@pytest.mark.newest
def test_enums(testing, menagerie):
    variant, level = testing.TestEnumVariant, menagerie.Level
    assert list(variant) == [variant.Alpha, variant("Beta")] and len(variant) == 2
    assert variant["Alpha"] is testing.enum_variant_get("Alpha") is copy.deepcopy(variant(0))
    assert variant.Beta.attrs == {"code": 20} and variant.Beta in variant
    assert (level(20).name, level.high.value, int(level.low)) == ("high", 20, 10)
    assert menagerie.Mode.fast.value == str(menagerie.Mode.fast) == "fast"
    assert list(testing.TestCxxIntEnum) == []
    with pytest.raises(ValueError, match="Alpha, Beta"):
        variant("Gamma")


def test_misuse_raises_and_never_crashes(isolated):
    isolated("""
        import copy, pytest
        pair = testing.TestIntPair(1, 2)
        hollow = testing.TestIntPair.__new__(testing.TestIntPair)
        function = ffi.Function.__new__(ffi.Function)
        assert "uninitialised" in repr(hollow)
        for misuse in (
            lambda: hollow.a,
            hollow.sum,
            function,
            lambda: copy.copy(hollow),
            lambda: testing.echo([hollow]),
            lambda: pair.__init__(3, 4),
            lambda: testing.TestIntPair.sum(testing.TestObjectBase()),
            lambda: type(testing.TestObjectBase()).v_str.__get__(pair),
            lambda: ffi.Tensor.shape.__get__(ffi.Tensor.__new__(ffi.Tensor)),
        ):
            with pytest.raises((AttributeError, TypeError, ValueError)):
                misuse()
        assert pair.sum() == 3
        """)


def test_an_abstract_subclass_cannot_be_made(testing):
    class Abstract(testing.TestDeepCopyEdges, abc.ABC):
        @abc.abstractmethod
        def missing(self): ...

    with pytest.raises(TypeError, match="abstract"):
        Abstract(1, testing.TestIntPair(1, 2))


def test_a_hand_written_init_runs_the_librarys_constructor(testing):
    class Twins(testing.TestIntPair):
        def __init__(self, value):
            self.__ffi_init__(value, value)

    class Named(testing.TestCxxKwOnly):
        def __init__(self):
            self.__ffi_init__(x=1, y=2, z=3)

    assert (type(Twins(2)), Twins(2).sum(), Named().z) == (Twins, 4, 3)


@pytest.mark.parametrize("way", ["adopt", "super", "__ffi_init__"])
def test_a_class_may_delegate_to_an_attribute_that_it_sets_last(testing, way):
    class Proxy(testing.TestIntPair):
        def __init__(self):
            if way == "adopt":
                ffi.adopt(self, testing.TestIntPair(1, 2))
            else:
                (super().__init__ if way == "super" else self.__ffi_init__)(1, 2)
            self.inner = "text"

        def __getattr__(self, name):
            return getattr(self.inner, name)

    assert (Proxy().upper(), Proxy().b, testing.echo([Proxy()])[0].a) == ("TEXT", 2, 1)
    assert repr(Proxy.__new__(Proxy)) == "<uninitialised Proxy>"


def test_replace_changes_a_copy_even_where_fields_are_read_only(testing):
    pair = testing.TestIntPair(1, 2)
    assert (pair.__replace__(b=5).sum(), pair.sum()) == (6, 3)
    with pytest.raises(TypeError, match="no field 'sum'"):
        pair.__replace__(sum=1)
