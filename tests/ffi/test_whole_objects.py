"""No attribute, hidden member or change to a container is lost without a word."""

import array
import copy
import ctypes
import gc
import importlib
import pickle
import weakref
from collections import deque

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stubgen import ffi
from tests.support import compile_library, init_package, run_python, stubgen

OVERLAY = """
[types."ledger.Memo"]
only_caches = true

[types."ledger.Lamp"]
only_caches = true

[functions."ledger.count"]
params = [{ name = "items", default = [5] }]
"""
BY_HAND = """
class Tally(Counter):
    # tvm-ffi-stubgen(begin): object/ledger.Tally
    # tvm-ffi-stubgen(end)

    label: str

    def __getstate__(self):
        step, self.step = self.step, 0
        total, self.step = self.advance(), step
        return total, step

    def __setstate__(self, state):
        self.__init__(state[0])
        self.advance()
        self.step = state[1]
"""


def unpickled(value):
    return pickle.loads(pickle.dumps(value))


deeply = pytest.mark.parametrize("duplicate", [copy.deepcopy, unpickled])
pytestmark = pytest.mark.newest


@pytest.fixture(scope="module")
def library():
    return compile_library("ledger.cc", "-DTVM_FFI_DLL_EXPORT_INCLUDE_METADATA=1")


@pytest.fixture(scope="module")
def folder(tmp_path_factory, library):
    folder = tmp_path_factory.mktemp("whole")
    init_package(folder, "ledger", library, prefix="ledger")
    next(folder.rglob("ledger.json")).with_suffix(".toml").write_text(OVERLAY)
    source = folder / "ledger/__init__.py"
    before, _, rest = source.read_text().partition("# tvm-ffi-stubgen(begin): object/ledger.Tally")
    source.write_text(before + BY_HAND + rest.partition("# tvm-ffi-stubgen(end)")[2])
    done = stubgen("update", "ledger", cwd=folder)
    assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture(scope="module")
def ledger(folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        yield importlib.import_module("ledger")


@pytest.fixture(scope="module")
def tuned(ledger):
    class Tuned(ledger.Config):
        __slots__ = ("fixed",)

    Tuned.__qualname__ = "Tuned"
    globals()["Tuned"] = Tuned  # where pickle finds it
    return Tuned


class Items(ffi.List):
    def __init__(self, items, note):
        self.note = note
        super().__init__(items)


class Table(ffi.Dict):
    def __init__(self, items, note):
        super().__init__(dict(enumerate(items)))
        self.note = note


def test_a_misspelt_attribute_is_refused(ledger):
    config, tally = ledger.Config(), ledger.Tally(1)
    with pytest.raises(AttributeError, match="did you mean 'threshold'.*derive a class"):
        config.thresold = 3
    for target, name in (config, "report"), (ffi.List(), "note"), (tally, "lable"):
        with pytest.raises(AttributeError, match=f"has no field '{name}'"):
            setattr(target, name, 1)
    config.threshold, tally.label = 3, "mine"
    assert (config.threshold, vars(config)) == (3, {})
    config.held = tally
    del tally
    assert config.held.label == "mine"


def test_a_subclass_instance_comes_back_as_itself(ledger, tuned):
    mine, items = tuned(), Items([1], "early")
    mine.note, mine.fixed = [1], 2
    holder = ledger.Config(held=mine)
    assert holder.held is ffi.convert([mine])[0] is mine and ffi.convert([items])[0] is items
    del mine
    for count in 2, 3:  # each time from what the last has left
        holder.held.note.append(count)
    assert (type(holder.held), holder.held.note, holder.held.fixed) == (tuned, [1, 2, 3], 2)
    assert type(ledger.Config(held=tuned()).held) is tuned
    assert type(ledger.Config(held=ledger.Config()).held) is ledger.Config


def test_attributes_are_released(ledger, tuned):
    stored, circular = tuned(), tuned()
    stored.note, circular.note, circular.me = numpy.zeros(1), numpy.zeros(1), circular
    notes = weakref.ref(stored.note), weakref.ref(circular.note)
    holder = ledger.Config(held=stored)
    del stored, circular
    gc.collect()
    assert notes[0]() is not None and notes[1]() is None
    holder.held = None
    assert type(ledger.Config(held=ledger.Config()).held) is ledger.Config
    assert notes[0]() is None


@deeply
def test_hidden_members_are_refused_at_any_depth(ledger, duplicate):
    for hidden in ledger.Counter(1), ledger.Deeper(1):
        for value in hidden, ledger.Config(held={"k": [hidden]}):
            with pytest.raises(TypeError, match=f"{ffi.type_key(hidden)} has.*only_caches"):
                duplicate(value)


@deeply
def test_caches_start_afresh_and_a_class_can_give_its_state(ledger, duplicate):
    memo, tally = ledger.Memo(5), ledger.Tally(5)
    assert memo.advance() == tally.advance() == 5
    assert duplicate(memo).advance() == 5 and duplicate(tally).advance() == 10
    assert [each.advance() for each in duplicate(ledger.Config(held=[memo, tally])).held] == [5, 10]
    assert memo.advance() == copy.copy(tally).advance() == tally.advance() == 10


@deeply
def test_hidden_members_that_look_like_padding_are_kept(ledger, duplicate):
    switch = ledger.Switch(True, 0.5, 2)
    assert duplicate(switch).is_stuck() and switch.press() == 300
    copied = duplicate(ledger.Config(held=[switch])).held[0]
    assert (copied.is_stuck(), copied.press(), copied.step, switch.press()) == (False, 600, 2, 600)


def test_an_overlay_can_keep_padding_out_of_a_pickle(ledger):
    clean, dirty = ledger.Lamp(True, 0.5), ledger.Lamp(True, 0.5)
    ctypes.memset(dirty.__chandle__() + ledger.Lamp.Obj.on.offset + 1, 0xAB, 7)
    assert pickle.dumps(clean) == pickle.dumps(dirty)


def test_the_padding_of_another_layout_is_not_written(ledger):
    ledger.Switch._load_(None)  # as a pickle does first
    stored = ["on", True, "level", 0.5, "step", 2, "", ((25,), b"\0")]
    assert ffi.convert(ffi.ObjectRef._from_parts_("ledger.Switch", None, *stored)).is_stuck()


@given(st.floats() | st.sampled_from([1e-310, -0.0, 5e-324]))
def test_every_float_survives(ledger, number):
    loaded = unpickled(ledger.Config(number, [number]))
    assert repr(loaded.threshold) == repr(loaded.held[0]) == repr(number)


@deeply
@pytest.mark.parametrize(
    "view",
    [lambda a: a, lambda a: a.T, lambda a: a[::-1, 1::2], lambda a: a[:0], lambda a: a[1, 1, ...]],
)
def test_a_tensor_gets_memory_of_its_own(ledger, duplicate, view):
    array = view(numpy.arange(12, dtype="float32").reshape(3, 4))
    config, tensor = duplicate([ledger.Config(weights=array), ffi.from_dlpack(array)])
    for copied in map(numpy.from_dlpack, (config.weights, tensor)):
        assert copied.dtype == array.dtype and numpy.array_equal(copied, array)
        assert not numpy.shares_memory(copied, array)


@deeply
def test_sharing_and_attributes_are_kept(ledger, tuned, duplicate):
    shared, mine = ledger.Config(), tuned(held=Ellipsis)
    mine.note, mine.fixed, mine.me = [1], 2, mine
    first, second, again = duplicate([ledger.Config(held=[shared, mine]), shared, mine])
    assert first.held[0].same_as(second) and not second.same_as(shared)
    assert first.held[1] is again is again.me and again is not mine
    assert (type(again), again.note, again.fixed, again.held) == (tuned, [1], 2, Ellipsis)
    assert duplicate(ledger.Config(held=mine)).held.note == [1]


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, unpickled])
@pytest.mark.parametrize("cls", [Items, Table])
def test_a_container_keeps_its_subclass(cls, duplicate):
    original = cls([7], ["note"])
    copied = duplicate(original)
    original.clear()
    assert (type(copied), copied[0], copied.note) == (cls, 7, ["note"])


def test_a_pickle_loads_its_library_and_its_tensors(ledger, folder):
    data = pickle.dumps(ledger.Config(1e-310, ledger.Memo(4), numpy.ones(2)))
    code = f"import pickle; c = pickle.loads({data!r}); print(c.threshold, c.held.step, c.weights.shape)"
    assert run_python(code, cwd=folder).stdout == "1e-310 4 (2,)\n"


def test_a_python_list_gets_the_changes(ledger, library):
    kept, module = [1], ffi.load_module(library)
    for push in ledger.push, ffi.get_global_func("ledger.push"), module.exported_push:
        for items in [kept, "a long string"], deque([kept, "a long string"]):
            push(items, 2.5)
            assert list(items) == [[1], "a long string", 2.5] and items[0] is kept
    numbers = [1]
    ledger.Config(0.5).report(numbers)  # the int must not make C++ copy the list
    with pytest.raises(ValueError, match="too late"):
        ledger.push_and_fail(kept)
    assert (numbers, kept) == ([1, 0.5], [1, 1])
    assert ledger.count() == ledger.count() == ledger.count((5,)) == 2


def test_nested_lists_and_dicts_get_the_changes(ledger):
    twice, native, value = [], ffi.List(), [1]
    ledger.push_to_each((twice, native, twice))
    ledger.push_to_each(None)
    table = {"old": value, "other": 2}
    ledger.rename(table, "old")
    assert (twice, native, table) == ([0, 1], [0], {"other": 2, "new": [1]})
    assert table["new"] is value


def test_an_array_of_the_standard_library_gets_the_changes_or_stays(ledger):
    numbers = array.array("q", [1])
    ledger.push(numbers, 2)
    pytest.raises(TypeError, ledger.push, numbers, "text")
    assert numbers.tolist() == [1, 2]


def test_items_of_another_type_lose_no_change(ledger):
    numbers, flags, rows, pairs = [1, True], [True], [[1, None], ffi.List([2.5])], [(1, 0)]
    ledger.Config(0.5).report(numbers)
    ledger.count(flags)
    ledger.add_row(rows)
    ledger.add_pair((pairs, 2))
    assert [repr(each) for each in (*numbers, *flags)] == ["1", "True", "0.5", "True", "0"]
    assert list(map(list, rows)) == [[1, None], [2.5], [0.5]]
    assert list(map(tuple, pairs)) == [(1, 0), (2.0, True)]
    ledger.halve_each(table := {"whole": [1], "exact": ffi.List([3.0])})
    assert table == {"whole": [0.5], "exact": [1.5], "done": []}
    ledger.add_shape(shapes := [(1, 2), [], ffi.Shape([3]), ffi.List([4])])
    assert list(map(tuple, shapes)) == [(1, 2), (), (3,), (4,), (7, 8)]


@pytest.mark.parametrize(
    "name, given",
    [
        ("repeat_first", [0.5]),
        ("repeat_first", ffi.List([1])),
        ("clear_levels", {"a": (0.5,)}),
        ("clear_levels", ffi.Dict({"a": [True]})),
    ],
)
def test_items_that_cpp_would_make_into_objects_are_refused(ledger, name, given):
    complaint = rf"^{name}\(\) argument '\w+': .* the ledger.Lamp .* a tuple or an ffi.Map"
    with pytest.raises(TypeError, match=complaint):
        getattr(ledger, name)(given)


@pytest.mark.parametrize("kind", [list, ffi.List])
def test_objects_pass_and_so_do_numbers_that_cannot_change(ledger, kind):
    assert ledger.repeat_first(lamps := kind([ledger.Lamp(True, 0.25)])) == 0.25
    assert [each.level for each in lamps] == [0.25, 0.25]
    assert ledger.repeat_first((0.5,)) == ledger.repeat_first(ffi.Array([0.5])) == 0.5
    ledger.clear_levels(ffi.Map({"a": [0.5]}))
    assert ledger.are_names(kind(["a"]))


@pytest.mark.parametrize(
    "name, given, complaint",
    [
        ("same", ffi.List([0.5, 1]), "ffi.List holds 1, which is not exactly the float"),
        ("count", ffi.List([True]), "ffi.List holds True, which is not exactly the int"),
        ("add_row", ffi.List([[1]]), "not exactly the ffi.Array"),
        ("add_shape", ffi.List([[1]]), "not exactly the ffi.Shape"),
        ("halve_each", ffi.Dict({"a": [1.0]}), "ffi.Dict holds .*not exactly the ffi.List"),
        ("halve_each", {"a": ffi.List([1])}, "ffi.List holds 1,"),
        ("push_to_each", ffi.Array([ffi.List([True])]), "ffi.List holds True,"),
    ],
)
def test_a_native_container_that_would_be_copied_is_refused(ledger, name, given, complaint):
    with pytest.raises(TypeError, match=complaint):
        getattr(ledger, name)(given)


def test_a_container_of_the_declared_type_passes_as_itself(ledger):
    exact = ffi.List([1.0])
    assert ledger.same(exact).same_as(exact)
    ledger.halve_each(table := ffi.Dict({"a": exact}))
    assert (list(exact), set(table)) == ([0.5], {"a", "done"})


def test_a_callbacks_change_to_the_same_list_is_not_overwritten(ledger):
    items = []
    with pytest.raises(RuntimeError, match="changed both by a native function and by Python"):
        ledger.push_result(items, lambda: items.append(5))
    assert items == [5]
