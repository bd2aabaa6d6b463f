// The commonest ways to read a container. The GIL makes each one step; without it, a List or a Dict
// is left to Python. Cells are taken out first and converted afterwards, as that can run Python.
#include "accelerator.h"

static Object* readable(Request request, Py_ssize_t count) {
  Object* object = receiver(request, count);
  return object && FREE_THREADED && (object->tag == TAG_LIST || object->tag == TAG_DICT) ? NULL
                                                                                         : object;
}

static const Cell* cells_of(Object* sequence) { return (const Cell*)BODY(Span, sequence)->data; }
static Py_ssize_t length_of(Object* sequence) { return BODY(Span, sequence)->size; }
static PyObject* scope_of(Request request) { return ((Handle*)request.args[0])->scope; }
#define FOR(mapping, function) ((mapping)->tag == TAG_MAP ? native.map : native.dict).function

// Takes over the cells, and the memory that they lie in.
static PyObject* as_list(Cell* cells, Py_ssize_t count, PyObject* scope) {
  PyObject* list = cells ? PyList_New(count) : NULL;
  for (Py_ssize_t i = 0; cells && i < count; i++) {
    if (!list) {
      release_cell(&cells[i]);
      continue;
    }
    PyObject* item = decode(&cells[i], scope);
    if (!item || PyList_SetItem(list, i, item)) Py_CLEAR(list);
  }
  PyMem_Free(cells);
  return list;
}

static PyObject* length(Request request) {
  Object* object = readable(request, 1);
  if (!object) return NULL;
  if (is_sequence(object->tag) || object->tag == TAG_SHAPE) {
    return PyLong_FromSsize_t(length_of(object));
  }
  if (!is_mapping(object->tag)) return NULL;
  Cell mapping = cell_of(object), size;
  if (invoke(FOR(object, size), &mapping, 1, &size)) return raise_native_error();
  return PyLong_FromLongLong(size.integer);
}

// items(sequence, scope)
static PyObject* items(Request request) {
  Object* sequence = readable(request, 2);
  if (!sequence || !is_sequence(sequence->tag)) return NULL;
  Py_ssize_t count = length_of(sequence);
  Cell* cells = PyMem_New(Cell, count);
  if (!cells) return PyErr_NoMemory();
  for (Py_ssize_t i = 0; i < count; i++) {
    cells[i] = cells_of(sequence)[i];
    if (cells[i].tag >= TAG_FIRST_OBJECT) retain(cells[i].object);
  }
  return as_list(cells, count, request.args[1]);
}

// Says whether `index` is a plain int within the sequence.
int position_in(Object* sequence, PyObject* index, int64_t* position) {
  int overflow = 1;
  int64_t number = PyLong_CheckExact(index) ? PyLong_AsLongLongAndOverflow(index, &overflow) : 0;
  *position = number < 0 ? number + length_of(sequence) : number;
  return !overflow && *position >= 0 && *position < length_of(sequence);
}

static PyObject* sequence_item(Request request) {
  Object* sequence = readable(request, 2);
  if (!sequence || !is_sequence(sequence->tag)) return NULL;
  int64_t position;
  if (position_in(sequence, request.args[1], &position)) {
    return decode_borrowed(&cells_of(sequence)[position], scope_of(request));
  }
  Py_ssize_t start, stop, step;
  if (!PySlice_Check(request.args[1]) || PySlice_Unpack(request.args[1], &start, &stop, &step)) {
    return NULL;
  }
  Py_ssize_t count = PySlice_AdjustIndices(length_of(sequence), &start, &stop, step);
  if (step != 1 || count > INT32_MAX) return NULL;
  Object* make = sequence->tag == TAG_LIST ? native.make_list : native.make_array;
  Cell part;
  if (invoke(make, cells_of(sequence) + start, (int32_t)count, &part)) return raise_native_error();
  return decode(&part, scope_of(request));
}

// Says 1 and gives an owned cell for a key that the library compares as Python does, else 0 or -1.
int encode_key(PyObject* key, Cell* cell) {
  Frame frame = {0};
  if (PyUnicode_CheckExact(key) || PyBytes_CheckExact(key)) {
    return encode_owned(key, cell, &frame) ? -1 : 1;
  }
  if (!encode_plain(key, cell, &frame)) return 0;
  if (is_sequence(cell->tag) || is_mapping(cell->tag) || cell->tag == TAG_SHAPE) return 0;
  if (cell->tag >= TAG_FIRST_OBJECT) retain(cell->object);
  return 1;
}

static int is_text(const Cell* cell, Span* text) {
  if (cell->tag == TAG_STR) *text = *BODY(Span, cell->object);
  if (cell->tag == TAG_SMALL_STR) *text = (Span){cell->text, cell->length};
  return cell->tag == TAG_STR || cell->tag == TAG_SMALL_STR;
}

// Says 1 or 0, or -1 if only Python can tell: 1.0 equals 1, and an object may equal anything.
static int holds(Object* sequence, const Cell* wanted) {
  Span text = {0}, other;
  int answer = wanted->tag == TAG_INT || is_text(wanted, &text) ? 0 : -1;
  const Cell *cell = cells_of(sequence), *end = cell + length_of(sequence);
  for (; cell < end; cell++) {
    if (cell->tag == TAG_INT) {
      if (cell->integer == wanted->integer && wanted->tag == TAG_INT) return 1;
    } else if (is_text(cell, &other)) {
      if (text.data && text.size == other.size && !memcmp(text.data, other.data, text.size)) return 1;
    } else if (cell->tag >= TAG_FIRST_OBJECT && memcmp(cell, wanted, sizeof *cell) == 0) {
      return 1;
    } else {
      answer = -1;
    }
  }
  return answer;
}

static PyObject* sequence_contains(Request request) {
  Object* sequence = readable(request, 2);
  Cell wanted;
  if (!sequence || !is_sequence(sequence->tag) || encode_key(request.args[1], &wanted) != 1) {
    return NULL;
  }
  int answer = holds(sequence, &wanted);
  release_cell(&wanted);
  return answer < 0 ? NULL : PyBool_FromLong(answer);
}

// Only tells where the cells do: where all are the same, or the first that differ are integers.
static PyObject* sequences_equal(Request request) {
  Object* left = readable(request, 2);
  request.args++;
  Object* right = left ? readable(request, 2) : NULL;
  if (!right || !is_sequence(left->tag) || !is_sequence(right->tag)) return NULL;
  if (length_of(left) != length_of(right)) Py_RETURN_FALSE;
  for (Py_ssize_t i = 0; i < length_of(left); i++) {
    const Cell *one = &cells_of(left)[i], *other = &cells_of(right)[i];
    if (one->tag == TAG_FLOAT && one->real != one->real) return NULL;  // NaN differs from itself
    if (memcmp(one, other, sizeof *one) == 0) continue;
    return one->tag == TAG_INT && other->tag == TAG_INT ? Py_NewRef(Py_False) : NULL;
  }
  Py_RETURN_TRUE;
}

// Says 1 and gives an owned cell if the key is there, else 0 or -1.
int find_item(Object* mapping, const Cell* key, Cell* value) {
  if (invoke(FOR(mapping, item), (Cell[]){cell_of(mapping), *key}, 2, value)) {
    raise_native_error();
    return -1;
  }
  if (value->tag < TAG_FIRST_OBJECT || value->object != native.absent) return 1;
  native.release(value->object);
  *value = (Cell){0};
  return 0;
}

// The same for the first two of `count` arguments. It says -1 for a case that is left, too.
static int look_up_item(Request request, Py_ssize_t count, Cell* value) {
  Object* mapping = readable(request, count);
  Cell key;
  if (!mapping || !is_mapping(mapping->tag) || encode_key(request.args[1], &key) != 1) return -1;
  int found = find_item(mapping, &key, value);
  release_cell(&key);
  return found;
}

static PyObject* mapping_item(Request request) {
  Cell value;
  return look_up_item(request, 2, &value) == 1 ? decode(&value, scope_of(request)) : NULL;
}

static PyObject* mapping_get(Request request) {
  Cell value;
  int has_default = request.count == 3, found = look_up_item(request, 2 + has_default, &value);
  if (found) return found == 1 ? decode(&value, scope_of(request)) : NULL;
  return Py_NewRef(has_default ? request.args[2] : Py_None);
}

static PyObject* mapping_contains(Request request) {
  Cell value;
  int found = look_up_item(request, 2, &value);
  if (found == 1) release_cell(&value);
  return found < 0 ? NULL : PyBool_FromLong(found);
}

// The owned cells of all keys or all values, in memory from PyMem_Malloc.
Cell* column_of(Object* object, int which, Py_ssize_t* count) {
  Cell mapping = cell_of(object), size, cursor, more;
  if (invoke(FOR(object, size), &mapping, 1, &size) ||
      invoke(FOR(object, cursor), &mapping, 1, &cursor)) {
    return (Cell*)raise_native_error();
  }
  Cell* cells = PyMem_New(Cell, *count = size.integer);
  for (Py_ssize_t i = 0; cells && i < *count; i++) {  // neither command can fail
    invoke(cursor.object, &(Cell){.tag = TAG_INT, .integer = which}, 1, &cells[i]);
    invoke(cursor.object, &(Cell){.tag = TAG_INT, .integer = ADVANCE}, 1, &more);
  }
  native.release(cursor.object);
  return cells ? cells : (Cell*)PyErr_NoMemory();
}

// column(mapping, scope, which)
static PyObject* column(Request request) {
  Object* mapping = readable(request, 3);
  if (!mapping || !is_mapping(mapping->tag)) return NULL;
  Py_ssize_t count = 0;
  Cell* cells = column_of(mapping, PyLong_AsLong(request.args[2]) == KEYS ? KEYS : VALUES, &count);
  return as_list(cells, count, request.args[1]);
}

const NamedShortcut CONTAINER_SHORTCUTS[] = {
    {"length", length},
    {"items", items},
    {"sequence_item", sequence_item},
    {"sequence_contains", sequence_contains},
    {"sequences_equal", sequences_equal},
    {"mapping_item", mapping_item},
    {"mapping_get", mapping_get},
    {"mapping_contains", mapping_contains},
    {"column", column},
    {0},
};
