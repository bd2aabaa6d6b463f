// From Python values to cells. The commonest classes are known here; for any other, the table in
// values/rules.py says which kind of value it is.
#include "accelerator.h"

enum Kind {
  CELL,
  NEW_CELL,
  STAND_IN,
  SEQUENCE,
  MAPPING,
  TENSOR,
  CALLABLE,
  EXCEPTION,
  OPAQUE,
  DECLARED
};
enum { MAX_NESTING = 128 };

struct Nesting {  // the containers being converted, innermost first
  PyObject* container;
  const Nesting* outer;
  int depth;
};

Encoded checked(int status) {
  if (status == 0) return OWNED;
  raise_native_error();
  return FAILED;
}

Encoded made(Object* object, Cell* cell) {
  if (!object) return FAILED;
  *cell = (Cell){.tag = object->tag, .object = object};
  return OWNED;
}

static Encoded encode_text(Span text, int small_tag, int (*make)(const Span*, Cell*), Cell* cell) {
  *cell = (Cell){0};
  if (text.size > SMALL_LENGTH) return checked(make(&text, cell));
  cell->tag = small_tag;
  cell->length = (uint32_t)text.size;
  memcpy(cell->text, text.data, text.size);
  return BORROWED;
}

// Fails with no error set for a string that has surrogates, which its rule can encode.
Encoded encode_string(PyObject* string, Cell* cell) {
  Py_ssize_t size;
  const char* data = PyUnicode_AsUTF8AndSize(string, &size);
  if (data) return encode_text((Span){data, size}, TAG_SMALL_STR, native.make_string, cell);
  PyErr_Clear();
  return FAILED;
}

// Copies the content of a bytes object, if there is one, and takes the reference.
static Encoded copy_bytes(PyObject* bytes, void* to, size_t most) {
  char* data;
  Py_ssize_t size;
  int failed = !bytes || PyBytes_AsStringAndSize(bytes, &data, &size);
  if (!failed) memcpy(to, data, (size_t)size < most ? (size_t)size : most);
  Py_XDECREF(bytes);
  return failed ? FAILED : BORROWED;
}

static Encoded refuse_nesting(const Nesting* nesting) {
  PyObject* containers = PyList_New(nesting->depth);
  if (!containers) return FAILED;
  for (; nesting; nesting = nesting->outer) {
    PyList_SetItem(containers, nesting->depth - 1, Py_NewRef(nesting->container));
  }
  raise_made(PyObject_CallFunctionObjArgs(hooks.too_deep, containers, NULL));
  Py_DECREF(containers);
  return FAILED;
}

// Converting an item can run Python code that changes the container, so each item is held and
// each cell is owned. These two give how many cells they filled, and leave any error set.
static Py_ssize_t fill_from_sequence(PyObject* items, Cell* cells, Py_ssize_t room, Frame* frame,
                                     Py_ssize_t* objects) {
  int is_list = PyList_CheckExact(items);
  Py_ssize_t done = 0;
  for (; done < room; done++) {
    PyObject* item = is_list ? LIST_ITEM(items, done) : TUPLE_ITEM(items, done);
    if (PyLong_CheckExact(item) && encode_plain(item, &cells[done], frame)) continue;
    Py_INCREF(item);
    int failed = encode_owned(item, &cells[done], frame);
    Py_DECREF(item);
    if (failed) break;
    *objects = done + 1;
    if (Py_SIZE(items) < room) room = Py_SIZE(items);
  }
  return done;
}

static Py_ssize_t fill_from_dict(PyObject* items, Cell* cells, Py_ssize_t room, Frame* frame) {
  PyObject *key, *value;
  Py_ssize_t done = 0, position = 0;
  while (done < room && done % 2 == 0 && PyDict_Next(items, &position, &key, &value)) {
    Py_INCREF(key);
    Py_INCREF(value);
    int filled = encode_owned(key, &cells[done], frame)         ? 0
                 : encode_owned(value, &cells[done + 1], frame) ? 1
                                                                : 2;
    Py_DECREF(key);
    Py_DECREF(value);
    done += filled;
    if (!filled) break;
  }
  return done;
}

// `items` is the list, tuple or dict that holds what is in `value`.
static Encoded encode_container(PyObject* value, PyObject* items, Object* factory, Cell* cell,
                                Frame* frame) {
  Nesting nesting = {value, frame->nesting, frame->nesting ? frame->nesting->depth + 1 : 1};
  if (nesting.depth > MAX_NESTING) return refuse_nesting(&nesting);
  int is_dict = PyDict_CheckExact(items);
  Py_ssize_t room = is_dict ? 2 * PyDict_Size(items) : Py_SIZE(items);
  Cell few[STACK_ARGS];
  Cell* cells = room <= STACK_ARGS ? few : room <= INT32_MAX ? PyMem_New(Cell, room) : NULL;
  if (!cells) {
    PyErr_NoMemory();
    return FAILED;
  }
  frame->nesting = &nesting;
  Py_ssize_t objects = 0;  // no cell from here on holds one
  Py_ssize_t count = is_dict ? (objects = fill_from_dict(items, cells, room, frame))
                             : fill_from_sequence(items, cells, room, frame, &objects);
  frame->nesting = nesting.outer;
  int failed = count < room && PyErr_Occurred();
  Encoded outcome = failed ? FAILED : checked(invoke(factory, cells, (int32_t)count, cell));
  while (objects--) {
    if (cells[objects].tag >= TAG_FIRST_OBJECT) release(cells[objects].object);
  }
  if (cells != few) PyMem_Free(cells);
  return outcome;
}

static Object* make_opaque(PyObject* value) {
  Object* opaque;
  if (checked(native.make_opaque(value, TAG_OPAQUE, NULL, &opaque)) == FAILED) return NULL;
  if (tie(opaque, value) == 0) return opaque;
  release(opaque);
  return NULL;
}

Object* make_error(PyObject* exception) {
  Object* carrier = make_opaque(exception);
  if (!carrier) return NULL;
  PyObject* handle = PyObject_CallFunction(hooks.new_error, "On", exception, (Py_ssize_t)carrier);
  Object* error = handle ? PyLong_AsVoidPtr(handle) : NULL;
  Py_XDECREF(handle);
  release(carrier);
  return error;
}

// `parts` is a value and its use.
static Encoded encode_declared(PyObject* parts, Cell* cell, Frame* frame) {
  if (frame->has_contract) {  // which knows better; Python says so
    PyErr_SetNone(PyExc_ValueError);
    return FAILED;
  }
  char outer = frame->use, use = frame->use = (char)PyLong_AsLong(TUPLE_ITEM(parts, 1));
  int failed = encode_owned(TUPLE_ITEM(parts, 0), cell, frame);
  frame->use = outer;
  if (failed || cell->tag < TAG_FIRST_OBJECT) return failed ? FAILED : BORROWED;
  if (use != READ) return OWNED;
  PyObject* address = PyLong_FromVoidPtr(cell->object);
  failed = !address || append(&frame->vouched, address);
  Py_XDECREF(address);
  if (failed) release(cell->object);
  return failed ? FAILED : OWNED;
}

// `given` is what the rule's function made of the value, or the value itself if it has none.
static Encoded encode_kind(enum Kind kind, PyObject* value, PyObject* given, Cell* cell,
                           Frame* frame) {
  switch (kind) {
    case CELL:
    case NEW_CELL:
      if (copy_bytes(Py_NewRef(given), cell, sizeof *cell) == FAILED) return FAILED;
      return kind == NEW_CELL && cell->tag >= TAG_FIRST_OBJECT ? OWNED : BORROWED;
    case STAND_IN: {
      if (Py_EnterRecursiveCall(" while converting an argument")) return FAILED;
      frame->may_own_last = 1;
      int failed = encode_owned(given, cell, frame);
      Py_LeaveRecursiveCall();
      return failed ? FAILED : cell->tag >= TAG_FIRST_OBJECT ? OWNED : BORROWED;
    }
    case SEQUENCE:
    case MAPPING:
      frame->may_own_last = 1;
      return encode_container(value, given, kind == MAPPING ? native.make_map : native.make_array,
                              cell, frame);
    case DECLARED:
      return encode_declared(given, cell, frame);
    case CALLABLE:
      return made(make_function(value, frame), cell);
    case EXCEPTION:
      return made(make_error(value), cell);
    default:
      return made(make_opaque(given), cell);
  }
}

Rule last_rule;

int find_rule(PyObject* value, Rule* rule) {
  PyTypeObject* type = Py_TYPE(value);
  if (!FREE_THREADED && type == last_rule.type) {
    *rule = last_rule;
    Py_INCREF(rule->tuple);
    return 0;
  }
  PyObject* tuple = look_up(hooks.rules, (PyObject*)type);
  if (!tuple) return -1;
  *rule = (Rule){.type = type,
                 .tuple = tuple,
                 .kind = PyLong_AsLong(TUPLE_ITEM(tuple, 0)),
                 .function = TUPLE_ITEM(tuple, 1),
                 .producer = TUPLE_ITEM(tuple, 2),
                 .table = PyLong_AsVoidPtr(TUPLE_ITEM(tuple, 3)),
                 .allocator = (Allocator)PyLong_AsSize_t(TUPLE_ITEM(tuple, 6)),
                 .layout = PyLong_AsVoidPtr(TUPLE_ITEM(tuple, 7)),
                 .has_no_streams = TUPLE_ITEM(tuple, 4) == Py_True,
                 .is_torch = TUPLE_ITEM(tuple, 5) == Py_True,
                 .is_immutable = TUPLE_ITEM(tuple, 8) == Py_True};
  if (FREE_THREADED || is_handle(value)) return 0;  // `encode_plain` must go on taking handles
  Rule former = last_rule;
  last_rule = *rule;
  Py_INCREF((PyObject*)type);
  Py_INCREF(tuple);
  Py_XDECREF((PyObject*)former.type);
  Py_XDECREF(former.tuple);
  return 0;
}

static Encoded encode_by_rule(PyObject* value, Cell* cell, Frame* frame, Argument* room) {
  Rule rule;
  if (find_rule(value, &rule)) return FAILED;
  if (rule.producer != Py_None && !frame->producer) {
    frame->producer = Py_NewRef(frame->ours_came_first ? Py_None : rule.producer);
  }
  Encoded outcome;
  if (rule.kind == TENSOR) {
    outcome = encode_tensor(value, &rule, cell, frame, room);
  } else {
    PyObject* given = rule.function == Py_None
                          ? Py_NewRef(value)
                          : PyObject_Vectorcall(rule.function, &value, 1, NULL);
    outcome = given ? encode_kind(rule.kind, value, given, cell, frame) : FAILED;
    Py_XDECREF(given);
  }
  Py_DECREF(rule.tuple);
  return outcome;
}

// Without a GIL, another thread could free an item as it is read. So a copy is read.
Encoded encode_items(PyObject* value, Object* factory, Cell* cell, Frame* frame) {
  if (!FREE_THREADED || PyTuple_CheckExact(value)) {
    return encode_container(value, value, factory, cell, frame);
  }
  PyObject* items = PyDict_CheckExact(value) ? PyDict_Copy(value) : PyList_AsTuple(value);
  Encoded outcome = items ? encode_container(value, items, factory, cell, frame) : FAILED;
  Py_XDECREF(items);
  return outcome;
}

Encoded encode_other(PyObject* value, Cell* cell, Frame* frame, Argument* room) {
  PyTypeObject* type = Py_TYPE(value);
  if (type == &PyUnicode_Type) {
    Encoded outcome = encode_string(value, cell);
    if (outcome != FAILED || PyErr_Occurred()) return outcome;
  } else if (type == &PyBytes_Type) {
    Span content = {PyBytes_AsString(value), Py_SIZE(value)};
    return encode_text(content, TAG_SMALL_BYTES, native.make_bytes, cell);
  } else if (type == &PyList_Type || type == &PyTuple_Type) {
    return encode_items(value, native.make_array, cell, frame);
  } else if (type == &PyDict_Type) {
    return encode_items(value, native.make_map, cell, frame);
  } else if ((PyObject*)type == hooks.data_type || (PyObject*)type == hooks.device) {
    *cell = (Cell){.tag = (PyObject*)type == hooks.device ? TAG_DEVICE : TAG_DTYPE};
    return copy_bytes(PyObject_GetAttr(value, names._packed), cell->text, sizeof cell->text);
  } else if (type != last_rule.type && is_handle(value) && ((Handle*)value)->as_argument) {
    if (note_origin((Handle*)value, frame)) return FAILED;
  }
  return encode_by_rule(value, cell, frame, room);
}

int encode_owned(PyObject* value, Cell* cell, Frame* frame) {
  Encoded outcome = encode(value, cell, frame, NULL);
  if (outcome == BORROWED && cell->tag >= TAG_FIRST_OBJECT) retain(cell->object);
  return outcome == FAILED ? -1 : 0;
}
