// The commonest ways to read a container. The GIL makes each one step; without it, a List or a Dict
// is left to Python. Cells are taken out first and converted afterwards, as that can run Python.
#include "accelerator.h"

static Object* readable(const Request* request, Py_ssize_t count) {
  Object* object = receiver(request, count);
  return object && FREE_THREADED && (object->tag == TAG_LIST || object->tag == TAG_DICT) ? NULL
                                                                                         : object;
}

static const Cell* cells_of(Object* sequence) { return (const Cell*)BODY(Span, sequence)->data; }
static Py_ssize_t length_of(Object* sequence) { return BODY(Span, sequence)->size; }
static PyObject* scope_of(const Request* request) { return ((Handle*)request->args[0])->scope; }
static int is_nan(const Cell* cell) { return cell->tag == TAG_FLOAT && cell->real != cell->real; }
#define FOR(mapping, function) ((mapping)->tag == TAG_MAP ? native.map : native.dict).function

static Py_ssize_t size_of(Object* mapping) {
  Cell size;
  invoke(FOR(mapping, size), (Cell[]){cell_of(mapping)}, 1, &size);  // which cannot fail
  return size.integer;
}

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

// The `__init__` of a container. The context is the scope.
static PyObject* fill(const Request* request) {
  if (!has_library() || request->count != 2 || request->keywords) return NULL;
  Handle* self = (Handle*)request->args[0];
  PyObject* source = request->args[1];
  PyObject* declared = PyObject_GetAttr(request->args[0], names._tag_);
  long tag = declared ? PyLong_AsLong(declared) : -1;
  Py_XDECREF(declared);
  if (!is_sequence(tag) && !is_mapping(tag)) return NULL;
  int fits = is_mapping(tag) ? PyDict_CheckExact(source)
                             : PyList_CheckExact(source) || PyTuple_CheckExact(source);
  if (FREE_THREADED || !fits || !is_handle(request->args[0])) return NULL;
  Object* factory = tag == TAG_ARRAY  ? native.make_array
                    : tag == TAG_LIST ? native.make_list
                    : tag == TAG_MAP  ? native.make_map
                                      : native.make_dict;
  Frame frame = {TUPLE_ITEM(request->context, 0)};
  Cell made;
  Encoded outcome = encode_items(source, factory, &made, &frame);
  int has_origin = frame.has_stream || frame.pending;  // then its scope is another
  finish_frame(&frame);
  if (outcome == FAILED) return NULL;
  if (self->object || has_origin) {
    release(made.object);
    return NULL;
  }
  self->scope = Py_NewRef(frame.scope);
  self->object = made.object;
  Py_RETURN_NONE;
}

static PyObject* length(const Request* request) {
  Object* object = readable(request, 1);
  if (!object) return NULL;
  if (is_sequence(object->tag) || object->tag == TAG_SHAPE) {
    return PyLong_FromSsize_t(length_of(object));
  }
  return is_mapping(object->tag) ? PyLong_FromSsize_t(size_of(object)) : NULL;
}

// items(sequence, scope)
static PyObject* items(const Request* request) {
  Object* sequence = readable(request, 2);
  if (!sequence || !is_sequence(sequence->tag)) return NULL;
  Py_ssize_t count = length_of(sequence);
  Cell* cells = PyMem_New(Cell, count);
  if (!cells) return PyErr_NoMemory();
  for (Py_ssize_t i = 0; i < count; i++) {
    cells[i] = cells_of(sequence)[i];
    if (cells[i].tag >= TAG_FIRST_OBJECT) retain(cells[i].object);
  }
  return as_list(cells, count, request->args[1]);
}

// As that of a tuple. Python deals with NaN.
static PyObject* sequence_hash(const Request* request) {
  Object* array = receiver(request, 1);
  if (!array || array->tag != TAG_ARRAY) return NULL;
  PyObject* tuple = PyTuple_New(length_of(array));
  for (Py_ssize_t i = 0; tuple && i < length_of(array); i++) {
    const Cell* cell = &cells_of(array)[i];
    PyObject* item = is_nan(cell) ? NULL : decode_borrowed(cell, scope_of(request));
    if (!item || PyTuple_SetItem(tuple, i, item)) Py_CLEAR(tuple);
  }
  Py_hash_t hash = -1;
  if (tuple && !Py_EnterRecursiveCall(" while hashing an Array")) {
    hash = PyObject_Hash(tuple);
    Py_LeaveRecursiveCall();
  }
  Py_XDECREF(tuple);
  return hash == -1 ? NULL : PyLong_FromSsize_t(hash);
}

// Says whether `index` is a plain int within the sequence.
int position_in(Object* sequence, PyObject* index, int64_t* position) {
  int overflow = 1;
  int64_t number = PyLong_CheckExact(index) ? PyLong_AsLongLongAndOverflow(index, &overflow) : 0;
  *position = number < 0 ? number + length_of(sequence) : number;
  return !overflow && *position >= 0 && *position < length_of(sequence);
}

static PyObject* sequence_item(const Request* request) {
  Object* sequence = readable(request, 2);
  if (!sequence || !is_sequence(sequence->tag)) return NULL;
  int64_t position;
  if (position_in(sequence, request->args[1], &position)) {
    return decode_borrowed(&cells_of(sequence)[position], scope_of(request));
  }
  // The context is the set of packages whose slices take upstream's form.
  if (PySet_Size(TUPLE_ITEM(request->context, 0))) return NULL;
  Py_ssize_t start, stop, step;
  if (!PySlice_Check(request->args[1]) || PySlice_Unpack(request->args[1], &start, &stop, &step)) {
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
  if (PyUnicode_CheckExact(key)) {
    Encoded outcome = encode_string(key, cell);
    return outcome != FAILED ? 1 : PyErr_Occurred() ? -1 : 0;
  }
  if (PyBytes_CheckExact(key)) return encode_owned(key, cell, &(Frame){0}) ? -1 : 1;
  if (!encode_plain(key, cell, &(Frame){0})) return 0;
  if (is_sequence(cell->tag) || is_mapping(cell->tag) || cell->tag == TAG_SHAPE) return 0;
  if (cell->tag >= TAG_FIRST_OBJECT) retain(cell->object);
  return 1;
}

// Says 1 or 0, or -1 if only Python can tell: 1.0 equals 1, and an object may equal anything.
static int cells_equal(const Cell* left, const Cell* right) {
  Span one, other;
  if (left->tag == TAG_INT && right->tag == TAG_INT) return left->integer == right->integer;
  if (is_text(left, &one) && is_text(right, &other)) {
    return one.size == other.size && memcmp(one.data, other.data, one.size) == 0;
  }
  return memcmp(left, right, sizeof *left) == 0 && !is_nan(left) ? 1 : -1;
}

static int holds(Object* sequence, const Cell* wanted) {
  int answer = 0;
  for (Py_ssize_t i = 0; i < length_of(sequence); i++) {
    int is_equal = cells_equal(&cells_of(sequence)[i], wanted);
    if (is_equal == 1) return 1;
    answer |= is_equal;
  }
  return answer;
}

static PyObject* sequence_contains(const Request* request) {
  Object* sequence = readable(request, 2);
  Cell wanted;
  if (!sequence || !is_sequence(sequence->tag) || encode_key(request->args[1], &wanted) != 1) {
    return NULL;
  }
  int answer = holds(sequence, &wanted);
  release_cell(&wanted);
  return answer < 0 ? NULL : PyBool_FromLong(answer);
}

static PyObject* sequences_equal(const Request* request) {
  Object* left = readable(request, 2);
  Object* right = left ? readable(&(Request){request->args + 1, 1}, 1) : NULL;
  if (!right || !is_sequence(left->tag) || !is_sequence(right->tag)) return NULL;
  int answer = length_of(left) == length_of(right);
  for (Py_ssize_t i = 0; answer == 1 && i < length_of(left); i++) {
    answer = cells_equal(&cells_of(left)[i], &cells_of(right)[i]);
  }
  return answer < 0 ? NULL : PyBool_FromLong(answer);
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
static int look_up_item(const Request* request, Py_ssize_t count, Cell* value) {
  Object* mapping = readable(request, count);
  Cell key;
  if (!mapping || !is_mapping(mapping->tag) || encode_key(request->args[1], &key) != 1) return -1;
  int found = find_item(mapping, &key, value);
  release_cell(&key);
  return found;
}

static PyObject* mapping_item(const Request* request) {
  Cell value;
  return look_up_item(request, 2, &value) == 1 ? decode(&value, scope_of(request)) : NULL;
}

static PyObject* mapping_get(const Request* request) {
  Cell value;
  int has_default = request->count == 3, found = look_up_item(request, 2 + has_default, &value);
  if (found) return found == 1 ? decode(&value, scope_of(request)) : NULL;
  return Py_NewRef(has_default ? request->args[2] : Py_None);
}

static PyObject* mapping_contains(const Request* request) {
  Cell value;
  int found = look_up_item(request, 2, &value);
  if (found == 1) release_cell(&value);
  return found < 0 ? NULL : PyBool_FromLong(found);
}

// The owned cells of all keys or all values, in memory from PyMem_Malloc.
Cell* column_of(Object* object, int which, Py_ssize_t* count) {
  Cell mapping = cell_of(object), cursor, more;
  if (invoke(FOR(object, cursor), &mapping, 1, &cursor)) return (Cell*)raise_native_error();
  *count = size_of(object);
  Cell* cells = PyMem_New(Cell, *count);
  for (Py_ssize_t i = 0; cells && i < *count; i++) {  // neither command can fail
    invoke(cursor.object, &(Cell){.tag = TAG_INT, .integer = which}, 1, &cells[i]);
    invoke(cursor.object, &(Cell){.tag = TAG_INT, .integer = ADVANCE}, 1, &more);
  }
  native.release(cursor.object);
  return cells ? cells : (Cell*)PyErr_NoMemory();
}

void release_column(Cell* cells, Py_ssize_t count) {
  for (Py_ssize_t i = 0; cells && i < count; i++) release_cell(&cells[i]);
  PyMem_Free(cells);
}

static PyObject* mappings_equal(const Request* request) {
  Object* left = readable(request, 2);
  Object* right = left ? readable(&(Request){request->args + 1, 1}, 1) : NULL;
  if (!right || !is_mapping(left->tag) || !is_mapping(right->tag)) return NULL;
  Py_ssize_t count = 0;
  Cell *keys = column_of(left, KEYS, &count),
       *values = keys ? column_of(left, VALUES, &count) : NULL;
  int answer = !values ? -1 : count == size_of(right);
  for (Py_ssize_t i = 0; answer == 1 && i < count; i++) {
    Cell other = {0};
    int is_found = !is_nan(&keys[i]) && find_item(right, &keys[i], &other) == 1;
    answer = is_found ? cells_equal(&values[i], &other) : -1;
    release_cell(&other);
  }
  release_column(keys, count);
  release_column(values, count);
  return answer < 0 ? NULL : PyBool_FromLong(answer);
}

// Python deals with NaN, and with keys that may hold tensors, which read in another scope.
static Py_hash_t pair_hash(const Cell* key, const Cell* value, PyObject* scope) {
  if (is_nan(key) || is_nan(value) || (key->tag >= TAG_TENSOR && key->tag <= TAG_DICT)) return -1;
  PyObject* first = decode_borrowed(key, scope);
  PyObject* second = first ? decode_borrowed(value, scope) : NULL;
  PyObject* pair = second ? PyTuple_Pack(2, first, second) : NULL;
  Py_hash_t hash = pair ? PyObject_Hash(pair) : -1;
  Py_XDECREF(first);
  Py_XDECREF(second);
  Py_XDECREF(pair);
  return hash;
}

static PyObject* mapping_hash(const Request* request) {
  Object* map = receiver(request, 1);
  if (!map || map->tag != TAG_MAP || Py_EnterRecursiveCall(" while hashing a Map")) return NULL;
  Py_ssize_t count = 0;
  Cell *keys = column_of(map, KEYS, &count), *values = keys ? column_of(map, VALUES, &count) : NULL;
  Py_hash_t hash = values ? 0 : -1;
  uint64_t sum = 0;
  for (Py_ssize_t i = 0; hash != -1 && i < count; i++) {
    sum += (uint64_t)(hash = pair_hash(&keys[i], &values[i], scope_of(request)));
  }
  release_column(keys, count);
  release_column(values, count);
  Py_LeaveRecursiveCall();
  return hash == -1 ? NULL : PyLong_FromUnsignedLongLong(sum);
}

// column(mapping, scope, which)
static PyObject* column(const Request* request) {
  Object* mapping = readable(request, 3);
  if (!mapping || !is_mapping(mapping->tag)) return NULL;
  Py_ssize_t count = 0;
  Cell* cells = column_of(mapping, PyLong_AsLong(request->args[2]) == KEYS ? KEYS : VALUES, &count);
  return as_list(cells, count, request->args[1]);
}

const NamedShortcut CONTAINER_SHORTCUTS[] = {
    {"fill", fill},
    {"length", length},
    {"sequence_hash", sequence_hash},
    {"mappings_equal", mappings_equal},
    {"mapping_hash", mapping_hash},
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
