import json
import tomllib

from hypothesis import given
from hypothesis import strategies as st

from stubgen.schema.forms.positions import json_positions, toml_positions

text = st.text("a.#\"'\\[]{},:=\n é")
values = st.recursive(
    st.integers(0, 9) | st.just(1.5) | st.booleans() | text,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(text, inner, max_size=3),
    max_leaves=12,
)
tables = st.dictionaries(text, values, max_size=4)


def all_keys(value, keys=()):
    if isinstance(value, dict | list):
        for key, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield (*keys, key)
            yield from all_keys(member, (*keys, key))


def as_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(k)} = {as_toml(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[ # ]\n" + "".join(f"{as_toml(item)},\n" for item in value) + "]"
    return json.dumps(value)


@given(tables)
def test_every_json_key_is_found_on_its_line(table):
    source = json.dumps(table, indent=0)
    found = list(json_positions(source))
    assert [keys for keys, _ in found] == list(all_keys(table))
    for keys, line in found:
        if isinstance(keys[-1], str):
            assert source.split("\n")[line - 1].startswith(json.dumps(keys[-1]))


@given(tables)
def test_every_toml_key_is_found_on_its_line(table):
    source = "".join(f"{json.dumps(key)} = {as_toml(value)}\n" for key, value in table.items())
    assert tomllib.loads(source) == table
    found = dict(reversed(list(toml_positions(source))))
    assert found.keys() == set(all_keys(table))
    for keys, line in found.items():
        if isinstance(keys[-1], str):
            assert f"{json.dumps(keys[-1])} = " in source.split("\n")[line - 1]


def test_toml_tables_and_long_strings():
    source = (
        '[a . "b.c"] # [x]\n'
        'doc = """\n[fake]\n\\""" """""\n'
        "raw = '''\nkey = 1''''\n"
        "when = 1979-05-27 07:32:00.5\n"
        "[[list]]\n[[list]]\n[list.sub]\n'd'.e = 1"
    )
    found = dict(reversed(list(toml_positions(source))))
    assert found.keys() == set(all_keys(tomllib.loads(source)))
    assert [found["a", "b.c", key] for key in ("doc", "raw", "when")] == [2, 5, 7]
    assert found["list", 1] == 9
    assert found["list", 1, "sub", "d", "e"] == 11
