// Values to cells and back, for the common kinds.
#include "accelerator.h"

// The start of a DLManagedTensorVersioned.
typedef struct {
  uint32_t major, minor;
  void *context, *deleter;
  uint64_t flags;
} ManagedTensor;

enum { DLPACK_READ_ONLY = 1, SMALL_LENGTH = 7 };

static PyObject *dlpack_name, *dlpack_keywords, *dlpack_version;

int prepare_conversions(void) {
  dlpack_name = PyUnicode_InternFromString("__dlpack__");
  dlpack_keywords = Py_BuildValue("(N)", PyUnicode_InternFromString("max_version"));
  dlpack_version = Py_BuildValue("(ii)", 1, 0);
  return dlpack_name && dlpack_keywords && dlpack_version ? 0 : -1;
}

PyObject* raise_native_error(void) {
  if (PyErr_Occurred()) {  // a signal handler raised; the native error only stands in for that
    Object* error = NULL;
    native.take_error(&error);
    if (error) native.release(error);
    return NULL;
  }
  PyObject* exception = PyObject_CallNoArgs(hooks.take_raised);
  if (exception) {
    PyErr_SetObject((PyObject*)Py_TYPE(exception), exception);
    Py_DECREF(exception);
  }
  return NULL;
}

static Encoded checked(int status) {
  if (status == 0) return OWNED;
  raise_native_error();
  return FAILED;
}

static Encoded encode_string(PyObject* value, Cell* cell) {
  Py_ssize_t size;
  const char* data = PyUnicode_AsUTF8AndSize(value, &size);
  if (!data) {  // it has surrogates
    PyErr_Clear();
    return NOT_PLAIN;
  }
  if (size > SMALL_LENGTH) return checked(native.make_string(&(Span){data, size}, cell));
  cell->tag = TAG_SMALL_STR;
  cell->length = size;
  memcpy(cell->text, data, size);
  return BORROWED;
}

// The kinds that take no Python code to convert.
static inline Encoded encode_plain(PyObject* value, Cell* cell) {
  *cell = (Cell){0};
  if (PyLong_CheckExact(value)) {
    int overflow;
    *cell = (Cell){.tag = TAG_INT, .integer = PyLong_AsLongLongAndOverflow(value, &overflow)};
    return overflow ? NOT_PLAIN : BORROWED;
  }
  if (PyUnicode_CheckExact(value)) return encode_string(value, cell);
  if (PyFloat_CheckExact(value)) {
    *cell = (Cell){.tag = TAG_FLOAT, .real = PyFloat_AS_DOUBLE(value)};
  } else if (PyBool_Check(value)) {
    *cell = (Cell){.tag = TAG_BOOL, .integer = value == Py_True};
  } else if (value != Py_None) {
    Object* object = PyObject_TypeCheck(value, &HandleType) ? ((Handle*)value)->object : NULL;
    if (!object) return NOT_PLAIN;
    *cell = (Cell){.tag = object->tag, .object = object};
  }
  return BORROWED;
}

// A list or tuple of plain values. The GIL is held throughout, so it cannot change.
static Encoded encode_flat_sequence(PyObject* value, Cell* cell) {
  Py_ssize_t count = PySequence_Fast_GET_SIZE(value), done = 0, strings = 0;
  PyObject** items = PySequence_Fast_ITEMS(value);
  Cell* cells = count <= INT32_MAX ? PyMem_New(Cell, count) : NULL;
  if (!cells) {
    PyErr_NoMemory();
    return FAILED;
  }
  Encoded outcome = BORROWED;
  for (; done < count; done++) {
    outcome = encode_plain(items[done], &cells[done]);
    if (outcome == FAILED || outcome == NOT_PLAIN) break;
    strings += outcome == OWNED;
  }
  if (done == count) {
    *cell = (Cell){0};
    outcome = checked((*BODY(SafeCall, native.make_array))(native.make_array, cells, count, cell));
  }
  for (Py_ssize_t i = 0; strings && i < done; i++) {
    if (cells[i].tag == TAG_STR) native.release(cells[i].object);  // never a Handle's
  }
  PyMem_Free(cells);
  return outcome;
}

static Encoded encode_in_python(PyObject* encoder, PyObject* value, Cell* cell, PyObject* scope,
                                PyObject** frame) {
  if (!*frame && !(*frame = PyObject_CallOneArg(hooks.new_frame, scope))) return FAILED;
  PyObject* bytes = PyObject_CallFunctionObjArgs(encoder, value, *frame, NULL);
  if (!bytes) return FAILED;
  memcpy(cell, PyBytes_AS_STRING(bytes), sizeof *cell);
  Py_DECREF(bytes);
  return BORROWED;
}

static Encoded encode_tensor(PyObject* value, Cell* cell, PyObject* scope, PyObject** frame) {
  PyObject* args[] = {value, dlpack_version};
  PyObject* capsule = PyObject_VectorcallMethod(dlpack_name, args, 1, dlpack_keywords);
  if (!capsule) {
    if (!PyErr_ExceptionMatches(PyExc_TypeError)) return FAILED;
    PyErr_Clear();  // a producer from before DLPack 1.0
    return encode_in_python(hooks.encode_tensor, value, cell, scope, frame);
  }
  ManagedTensor* managed = PyCapsule_GetPointer(capsule, "dltensor_versioned");
  Encoded outcome;
  if (managed && managed->major == 1 && !(managed->flags & DLPACK_READ_ONLY)) {
    *cell = (Cell){.tag = TAG_TENSOR};
    outcome = checked(native.make_tensor(managed, 0, 0, &cell->object));
    if (outcome == OWNED) PyCapsule_SetName(capsule, "used_dltensor_versioned");
  } else {
    PyErr_Clear();
    outcome = encode_in_python(hooks.encode_tensor, capsule, cell, scope, frame);
  }
  Py_DECREF(capsule);
  return outcome;
}

// A borrowed cell lives as long as `value` and `*frame`, which is made when it is first needed.
Encoded encode(PyObject* value, Cell* cell, PyObject* scope, PyObject** frame) {
  Encoded outcome = encode_plain(value, cell);
  if (outcome == NOT_PLAIN && (PyList_CheckExact(value) || PyTuple_CheckExact(value))) {
    outcome = encode_flat_sequence(value, cell);
  }
  if (outcome != NOT_PLAIN) return outcome;

  PyObject* encoder = Py_XNewRef(PyDict_GetItem(hooks.encoders, (PyObject*)Py_TYPE(value)));
  if (!encoder) encoder = PyObject_GetItem(hooks.encoders, (PyObject*)Py_TYPE(value));
  if (!encoder) return FAILED;
  if (encoder == hooks.encode_tensor) {
    outcome = encode_tensor(value, cell, scope, frame);
  } else if (encoder == hooks.encode_callable) {
    *cell = (Cell){.tag = TAG_FUNCTION, .object = make_function(value, scope)};
    outcome = cell->object ? OWNED : FAILED;
  } else {
    outcome = encode_in_python(encoder, value, cell, scope, frame);
  }
  Py_DECREF(encoder);
  return outcome;
}

PyObject* decode(Cell* owned, PyObject* scope) {
  switch (owned->tag) {
    case TAG_NONE:
      Py_RETURN_NONE;
    case TAG_INT:
      return PyLong_FromLongLong(owned->integer);
    case TAG_BOOL:
      return PyBool_FromLong(owned->integer != 0);
    case TAG_FLOAT:
      return PyFloat_FromDouble(owned->real);
    case TAG_SMALL_STR:
      return PyUnicode_DecodeUTF8(owned->text, owned->length, "surrogateescape");
    case TAG_STR: {
      Span* content = BODY(Span, owned->object);
      PyObject* text = PyUnicode_DecodeUTF8(content->data, content->size, "surrogateescape");
      native.release(owned->object);
      return text;
    }
  }
  if (owned->tag >= TAG_FIRST_OBJECT) return wrap(owned->object, scope);
  return PyObject_CallFunction(hooks.decode, "y#O", owned, (Py_ssize_t)sizeof *owned, scope);
}
