// The commonest cases of a few functions of the built-in types. Each gives null, with no error set,
// for a case that it leaves to the Python function.
#include "accelerator.h"

static Object* receiver(PyObject* const* args, Py_ssize_t count, Py_ssize_t wanted) {
  return count == wanted && is_handle(args[0]) ? ((Handle*)args[0])->object : NULL;
}

static PyObject* sequence_item(PyObject* const* args, Py_ssize_t count, PyObject* keywords,
                               PyObject* unused) {
  Object* sequence = keywords ? NULL : receiver(args, count, 2);
  if (!sequence || !PyLong_CheckExact(args[1])) return NULL;
  if (sequence->tag != TAG_ARRAY && sequence->tag != TAG_LIST) return NULL;
  int overflow;
  long long index = PyLong_AsLongLongAndOverflow(args[1], &overflow);
  if (FREE_THREADED && sequence->tag == TAG_LIST) return NULL;  // which needs the guard
  long long length = BODY(Span, sequence)->size;
  if (overflow || index < -length || index >= length) return NULL;
  const Cell* cells = (const Cell*)BODY(Span, sequence)->data;
  return decode_borrowed(&cells[index < 0 ? index + length : index], ((Handle*)args[0])->scope);
}

static PyObject* mapping_item(PyObject* const* args, Py_ssize_t count, PyObject* keywords,
                              PyObject* unused) {
  Object* map = keywords ? NULL : receiver(args, count, 2);
  if (!map || (map->tag != TAG_MAP && map->tag != TAG_DICT)) return NULL;
  PyObject *key = args[1], *scope = ((Handle*)args[0])->scope;
  if (!PyUnicode_CheckExact(key) && !PyLong_CheckExact(key) && !is_handle(key)) return NULL;
  Cell cells[2] = {{.tag = map->tag, .object = map}}, value;
  Frame frame = {scope};
  Encoded outcome = encode(key, &cells[1], &frame, NULL);
  finish_frame(&frame);
  if (outcome == FAILED) return NULL;
  int is_dict = map->tag == TAG_DICT, failed = is_dict && take_guard();
  if (!failed) {
    failed = invoke(is_dict ? native.dict_item : native.map_item, cells, 2, &value);
    if (is_dict) drop_guard();
  }
  if (outcome == OWNED) native.release(cells[1].object);
  if (failed) return raise_native_error();
  if (value.tag < TAG_FIRST_OBJECT || value.object != native.absent) return decode(&value, scope);
  native.release(value.object);
  return NULL;
}

static PyObject* shape(PyObject* const* args, Py_ssize_t count, PyObject* keywords,
                       PyObject* unused) {
  Object* object = keywords ? NULL : receiver(args, count, 1);
  if (!object || object->tag != TAG_TENSOR) return NULL;
  const Tensor tensor = *BODY(Tensor, object);
  PyObject* lengths = PyTuple_New(tensor.ndim);
  for (int32_t axis = 0; lengths && axis < tensor.ndim; axis++) {
    PyObject* length = PyLong_FromLongLong(tensor.shape[axis]);
    if (!length || PyTuple_SetItem(lengths, axis, length)) Py_CLEAR(lengths);
  }
  return lengths;
}

// Takes what NumPy and torch ask of a tensor on the CPU.
static PyObject* dlpack(PyObject* const* args, Py_ssize_t count, PyObject* keywords,
                        PyObject* unused) {
  Object* tensor = keywords ? receiver(args, count, 1) : NULL;
  if (!tensor || tensor->tag != TAG_TENSOR || BODY(Tensor, tensor)->device_type != DEVICE_CPU) {
    return NULL;
  }
  int versioned = 0;
  for (Py_ssize_t i = 0; i < Py_SIZE(keywords); i++) {
    PyObject *name = PyTuple_GetItem(keywords, i), *value = args[count + i];
    if (name == names.max_version && PyTuple_CheckExact(value) && Py_SIZE(value) == 2) {
      PyObject* major = PyTuple_GetItem(value, 0);
      int overflow;
      versioned = PyLong_CheckExact(major) && PyLong_AsLongAndOverflow(major, &overflow) >= 1;
    } else if (value != Py_None ||
               (name != names.stream && name != names.dl_device && name != names.copy)) {
      return NULL;
    }
  }
  return versioned ? export_capsule(tensor, 1) : NULL;
}

static PyObject* from_dlpack(PyObject* const* args, Py_ssize_t count, PyObject* keywords,
                             PyObject* scope) {
  return atomic_load_explicit(&is_connected, memory_order_acquire) && count == 1 && !keywords
             ? tensor_from(args[0], scope)
             : NULL;
}

Shortcut shortcut_named(const char* name) {
  static const struct {
    const char* name;
    Shortcut function;
  } ALL[] = {{"sequence_item", sequence_item},
             {"mapping_item", mapping_item},
             {"shape", shape},
             {"__dlpack__", dlpack},
             {"from_dlpack", from_dlpack}};
  for (size_t i = 0; i < sizeof ALL / sizeof *ALL; i++) {
    if (strcmp(name, ALL[i].name) == 0) return ALL[i].function;
  }
  PyErr_Format(PyExc_ValueError, "there is no shortcut called %s", name);
  return NULL;
}
