// The commonest cases of a few functions of tensors and of the registry.
#include "accelerator.h"

static PyObject* shape(const Request* request) {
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
static PyObject* dlpack(const Request* request) {
  PyObject* keywords = request->keywords;
  Object* tensor = keywords ? receiver(&(Request){request->args, request->count}, 1) : NULL;
  if (!tensor || tensor->tag != TAG_TENSOR || BODY(Tensor, tensor)->device_type != DEVICE_CPU) {
    return NULL;
  }
  int versioned = 0;
  for (Py_ssize_t i = 0; i < Py_SIZE(keywords); i++) {
    PyObject *name = PyTuple_GetItem(keywords, i), *value = request->args[1 + i];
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

// For an Array with no container before its first tensor.
static PyObject* holds_tensors(const Request* request) {
  Object* array = receiver(request, 1);
  if (!array || array->tag != TAG_ARRAY) return NULL;
  const Cell* cells = (const Cell*)BODY(Span, array)->data;
  for (size_t i = 0; i < BODY(Span, array)->size; i++) {
    if (cells[i].tag == TAG_TENSOR) Py_RETURN_TRUE;
    if (is_sequence(cells[i].tag) || is_mapping(cells[i].tag)) return NULL;
  }
  Py_RETURN_FALSE;
}

// The context is the scope.
static PyObject* from_dlpack(const Request* request) {
  if (!has_library() || request->count != 1 || request->keywords) return NULL;
  return tensor_from(request->args[0], TUPLE_ITEM(request->context, 0));
}

static int names_list_or_dict(const Cell* metadata) {
  Span text;
  if (!is_text(metadata, &text)) return 0;
  const char *at = text.data, *end = at + text.size;
  for (; (at = memchr(at, '.', end - at)) && end - at >= 5; at++) {
    if (!memcmp(at, ".List", 5) || !memcmp(at, ".Dict", 5)) return 1;
  }
  return 0;
}

// get_global_func(name). The context is the scope, and what reads the lendable parameters.
static PyObject* global_function(const Request* request) {
  if (!has_library() || request->count != 1 || request->keywords) return NULL;
  if (!PyUnicode_CheckExact(request->args[0]) || take_guard()) return NULL;
  Cell name = {0}, metadata = {0};
  Span text;
  Object* found = NULL;
  int failed = encode_key(request->args[0], &name) != 1 || !is_text(&name, &text) ||
               checked(native.find_function(&text, &found)) == FAILED || !found ||
               checked(invoke(native.function_metadata, &name, 1, &metadata)) == FAILED;
  drop_guard();
  release_cell(&name);
  if (failed || names_list_or_dict(&metadata)) {
    if (found) release(found);
    if (!failed) release_cell(&metadata);
    return NULL;
  }
  PyObject* function = wrap(found, TUPLE_ITEM(request->context, 0));
  if (function && is_text(&metadata, &text) && memchr(text.data, '*', text.size)) {  // DLTensor*
    PyObject* bits = PyObject_CallFunction(TUPLE_ITEM(request->context, 1), "N",
                                           decode_borrowed(&metadata, NULL));
    if (!bits || PyObject_SetAttrString(function, "_lendable_", bits)) Py_CLEAR(function);
    Py_XDECREF(bits);
  }
  release_cell(&metadata);
  return function;
}

static const NamedShortcut SHORTCUTS[] = {
    {"shape", shape},
    {"__dlpack__", dlpack},
    {"holds_tensors", holds_tensors},
    {"from_dlpack", from_dlpack},
    {"global_function", global_function},
    {"set_field", set_field},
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
