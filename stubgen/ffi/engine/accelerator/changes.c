// The commonest changes to a List or a Dict, by the rules of builtin/containers.py. The context of
// each is how to take and release that module's lock, and its running traversals.
#include "accelerator.h"

enum { MOST_SEARCHED = 1000 };  // containers; Python searches further, and remembers where it was

// Says 1 if `target` is in the value or the search would be too long, else 0 or -1.
static int may_hold(const Cell* value, Object* target, int* budget) {
  int is_map = is_mapping(value->tag);
  if (!is_map && !is_sequence(value->tag)) return 0;
  if (value->object == target || --*budget < 0) return 1;
  int found = 0;
  for (int which = KEYS; !found && which <= (is_map ? VALUES : KEYS); which++) {
    Py_ssize_t count = is_map ? 0 : BODY(Span, value->object)->size;
    Cell* cells =
        is_map ? column_of(value->object, which, &count) : (Cell*)BODY(Span, value->object)->data;
    if (is_map && !cells) return -1;
    for (Py_ssize_t i = 0; i < count; i++) {
      if (!found && cells[i].tag >= TAG_ARRAY && cells[i].tag <= TAG_DICT) {
        found = may_hold(&cells[i], target, budget);
      }
    }
    if (is_map) release_column(cells, count);
  }
  return found;
}

typedef struct {  // it owns the last three
  Cell container, key, value, removed;
  const Request* request;
  int is_locked;
} Change;

// Converts `value`, if there is one, and takes the lock. Says whether the change may be made here.
static int begin(Change* change, const Request* request, Object* container, PyObject* value) {
  change->request = request;
  change->container = cell_of(container);
  if (value) {
    if (((Handle*)request->args[0])->watcher) return 0;
    Frame frame = {((Handle*)request->args[0])->scope};
    int failed = encode_owned(value, &change->value, &frame);
    finish_frame(&frame);
    if (failed) {
      change->value = (Cell){0};
      return 0;
    }
  }
  PyObject* done = PyObject_CallNoArgs(TUPLE_ITEM(request->context, 0));
  Py_XDECREF(done);
  if (!(change->is_locked = done != NULL) || PyDict_Size(TUPLE_ITEM(request->context, 2))) return 0;
  int budget = MOST_SEARCHED, is_shared = (uint32_t)atomic_load(&container->counts) > 1;
  return !is_shared || may_hold(&change->value, container, &budget) == 0;
}

// Releases the lock, and only then what was removed: a destructor may wait for another thread.
static PyObject* end(Change* change, int is_done, int gives_removed) {
  if (change->is_locked) {
    PyObject *type = NULL, *in_flight = NULL, *traceback = NULL;
    if (!is_done) PyErr_Fetch(&type, &in_flight, &traceback);
    Py_XDECREF(PyObject_CallNoArgs(TUPLE_ITEM(change->request->context, 1)));
    if (type) PyErr_Restore(type, in_flight, traceback);
  }
  release_cell(&change->key);
  release_cell(&change->value);
  if (is_done && gives_removed) {
    return decode(&change->removed, ((Handle*)change->request->args[0])->scope);
  }
  release_cell(&change->removed);
  return is_done ? Py_NewRef(Py_None) : NULL;
}

// Calls with the container and the first so many of `key` and `value`. Says whether that worked.
static int apply(Change* change, Object* function, int32_t count, Cell* result) {
  Cell cells[] = {change->container, change->key, change->value}, nothing;
  return checked(invoke(function, cells, 1 + count, result ? result : &nothing)) != FAILED;
}

// At exit a stopped thread may hold the lock, which Python's way knows.
static Object* changeable(const Request* request, Py_ssize_t count, int32_t tag) {
  Object* object = FREE_THREADED || atomic_load(&is_closed) ? NULL : receiver(request, count);
  return object && object->tag == tag ? object : NULL;
}

static const Cell INDEX = {.tag = TAG_INT};

// Puts the items of a list, a tuple or a native sequence in the place of a range, or deletes that.
static PyObject* replace(const Request* request, Object* list, Py_ssize_t start, Py_ssize_t stop,
                         PyObject* items) {
  if (items && !PyList_CheckExact(items) && !PyTuple_CheckExact(items) && !is_handle(items)) {
    return NULL;
  }
  Change change = {0};
  int may = begin(&change, request, list, items) && (!items || is_sequence(change.value.tag));
  Py_ssize_t count = PySlice_AdjustIndices(BODY(Span, list)->size, &start, &stop, 1);
  const Cell* old = (const Cell*)BODY(Span, list)->data + start;
  int has_objects = 0;
  for (Py_ssize_t i = 0; i < count; i++) has_objects |= old[i].tag > TAG_BYTES;
  if (may && has_objects) {
    may = count <= INT32_MAX &&
          checked(invoke(native.make_array, old, (int32_t)count, &change.removed)) != FAILED;
  }
  Cell cells[] = {change.container, INDEX, INDEX, change.value}, nothing;
  cells[1].integer = start;
  cells[2].integer = start + count;
  Object* function = items ? native.list_replace_range : native.list_erase_range;
  return end(&change, may && checked(invoke(function, cells, items ? 4 : 3, &nothing)) != FAILED,
             0);
}

static PyObject* replace_slice(const Request* request, Object* list, PyObject* items) {
  Py_ssize_t start, stop, step;
  if (PySlice_Unpack(request->args[1], &start, &stop, &step) || step != 1) return NULL;
  return replace(request, list, start, stop, items);
}

static PyObject* list_extend(const Request* request) {
  Object* list = changeable(request, 2, TAG_LIST);
  return list ? replace(request, list, PY_SSIZE_T_MAX, PY_SSIZE_T_MAX, request->args[1]) : NULL;
}

static PyObject* list_set(const Request* request) {
  Object* list = changeable(request, 3, TAG_LIST);
  if (list && PySlice_Check(request->args[1]))
    return replace_slice(request, list, request->args[2]);
  if (!list || !PyLong_CheckExact(request->args[1])) return NULL;
  Change change = {.key = INDEX};
  int may = begin(&change, request, list, request->args[2]) &&
            position_in(list, request->args[1], &change.key.integer);
  if (may) change.removed = ((const Cell*)BODY(Span, list)->data)[change.key.integer];
  if (change.removed.tag >= TAG_FIRST_OBJECT) retain(change.removed.object);
  return end(&change, may && apply(&change, native.list_set, 2, NULL), 0);
}

static PyObject* list_append(const Request* request) {
  Object* list = changeable(request, 2, TAG_LIST);
  if (!list) return NULL;
  Change change = {0};
  int may = begin(&change, request, list, request->args[1]);
  change.key = change.value;  // which is the one argument
  change.value = (Cell){0};
  return end(&change, may && apply(&change, native.list_append, 1, NULL), 0);
}

static PyObject* list_insert(const Request* request) {
  Object* list = changeable(request, 3, TAG_LIST);
  if (!list || !PyLong_CheckExact(request->args[1])) return NULL;
  Py_ssize_t at = PyNumber_AsSsize_t(request->args[1], NULL), stop = 0;
  Change change = {.key = INDEX};
  int may = begin(&change, request, list, request->args[2]);
  PySlice_AdjustIndices(BODY(Span, list)->size, &at, &stop, 1);
  change.key.integer = at;
  return end(&change, may && apply(&change, native.list_insert, 2, NULL), 0);
}

static PyObject* take_from_list(const Request* request, int gives_item) {
  int has_index = request->count != 1 || !gives_item;
  Object* list = changeable(request, 1 + has_index, TAG_LIST);
  if (!list) return NULL;
  if (!gives_item && PySlice_Check(request->args[1])) return replace_slice(request, list, NULL);
  Change change = {.key = INDEX};
  int may = begin(&change, request, list, NULL) &&
            (has_index ? position_in(list, request->args[1], &change.key.integer)
                       : (change.key.integer = (int64_t)BODY(Span, list)->size - 1) >= 0);
  return end(&change, may && apply(&change, native.list_pop, 1, &change.removed), gives_item);
}

static PyObject* list_pop(const Request* request) { return take_from_list(request, 1); }
static PyObject* list_delete(const Request* request) { return take_from_list(request, 0); }

static PyObject* list_reverse(const Request* request) {
  Object* list = changeable(request, 1, TAG_LIST);
  if (!list) return NULL;
  Change change = {0};
  int may = begin(&change, request, list, NULL);
  return end(&change, may && apply(&change, native.list_reverse, 0, NULL), 0);
}

static PyObject* list_clear(const Request* request) {
  Object* list = changeable(request, 1, TAG_LIST);
  return list ? replace(request, list, 0, PY_SSIZE_T_MAX, NULL) : NULL;
}

static PyObject* dict_set(const Request* request) {
  Object* dict = changeable(request, 3, TAG_DICT);
  Change change = {0};
  if (!dict || encode_key(request->args[1], &change.key) != 1) return NULL;
  int may = begin(&change, request, dict, request->args[2]) &&
            find_item(dict, &change.key, &change.removed) >= 0;
  return end(&change, may && apply(&change, native.dict_set, 2, NULL), 0);
}

static PyObject* take_from_dict(const Request* request, int gives_value) {
  int has_default = gives_value && request->count == 3;
  Object* dict = changeable(request, 2 + has_default, TAG_DICT);
  Change change = {0};
  if (!dict || encode_key(request->args[1], &change.key) != 1) return NULL;
  int found =
      begin(&change, request, dict, NULL) ? find_item(dict, &change.key, &change.removed) : -1;
  PyObject* value =
      end(&change, found == 1 && apply(&change, native.dict_erase, 1, NULL), gives_value);
  return found == 0 && has_default ? Py_NewRef(request->args[2]) : value;
}

static PyObject* dict_pop(const Request* request) { return take_from_dict(request, 1); }
static PyObject* dict_delete(const Request* request) { return take_from_dict(request, 0); }

static PyObject* dict_clear(const Request* request) {
  Object* dict = changeable(request, 1, TAG_DICT);
  if (!dict) return NULL;
  Change change = {0};
  Py_ssize_t count = 0;
  Cell* keys = begin(&change, request, dict, NULL) ? column_of(dict, KEYS, &count) : NULL;
  Cell* values = keys && count ? column_of(dict, VALUES, &count) : NULL;
  int may = keys && (values || !count);
  PyObject* done = end(&change, may && apply(&change, native.dict_clear, 0, NULL), 0);
  release_column(keys, count);
  release_column(values, count);
  return done;
}

const NamedShortcut CHANGE_SHORTCUTS[] = {
    {"list_set", list_set},
    {"list_append", list_append},
    {"list_insert", list_insert},
    {"list_pop", list_pop},
    {"list_delete", list_delete},
    {"list_reverse", list_reverse},
    {"list_clear", list_clear},
    {"dict_set", dict_set},
    {"dict_pop", dict_pop},
    {"dict_delete", dict_delete},
    {"list_extend", list_extend},
    {"dict_clear", dict_clear},
    {0},
};
