// The commonest cases of a few functions of tensors and of the registry.
#include "accelerator.h"

static int is_ready(void) { return atomic_load_explicit(&is_connected, memory_order_acquire); }

static PyObject* shape(Request request) {
  Object* object = receiver(request, 1);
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
static PyObject* dlpack(Request request) {
  PyObject* keywords = request.keywords;
  request.keywords = NULL;
  Object* tensor = keywords ? receiver(request, 1) : NULL;
  if (!tensor || tensor->tag != TAG_TENSOR || BODY(Tensor, tensor)->device_type != DEVICE_CPU) {
    return NULL;
  }
  int versioned = 0;
  for (Py_ssize_t i = 0; i < Py_SIZE(keywords); i++) {
    PyObject *name = PyTuple_GetItem(keywords, i), *value = request.args[1 + i];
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

// The context is the scope.
static PyObject* from_dlpack(Request request) {
  if (!is_ready() || request.count != 1 || request.keywords) return NULL;
  return tensor_from(request.args[0], TUPLE_ITEM(request.context, 0));
}

// find_function(name, scope)
static PyObject* find_function(Request request) {
  if (!is_ready() || request.count != 2 || !PyUnicode_CheckExact(request.args[0])) return NULL;
  Py_ssize_t size;
  const char* name = PyUnicode_AsUTF8AndSize(request.args[0], &size);
  if (!name) {
    PyErr_Clear();  // it has surrogates
    return NULL;
  }
  Object* function = NULL;
  if (take_guard()) return NULL;
  int failed = native.find_function(&(Span){name, size}, &function);
  drop_guard();
  if (failed) return raise_native_error();
  return function ? wrap(function, request.args[1]) : Py_NewRef(Py_None);
}

static const NamedShortcut SHORTCUTS[] = {
    {"shape", shape},
    {"__dlpack__", dlpack},
    {"from_dlpack", from_dlpack},
    {"find_function", find_function},
    {0},
};

static Shortcut among(const NamedShortcut* shortcuts, const char* name) {
  while (shortcuts->name && strcmp(name, shortcuts->name) != 0) shortcuts++;
  return shortcuts->function;
}

Shortcut shortcut_named(const char* name) {
  Shortcut found = among(SHORTCUTS, name);
  if (!found) found = among(CONTAINER_SHORTCUTS, name);
  if (!found) found = among(CHANGE_SHORTCUTS, name);
  if (!found) PyErr_Format(PyExc_ValueError, "there is no shortcut called %s", name);
  return found;
}
