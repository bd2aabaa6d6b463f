// From cells to Python values, and from native errors to exceptions.
#include "accelerator.h"

// Raises what a hook returned, unless the hook itself failed. Takes the reference.
PyObject* raise_made(PyObject* exception) {
  if (exception) PyErr_SetObject((PyObject*)Py_TYPE(exception), exception);
  Py_XDECREF(exception);
  return NULL;
}

// Calls while an exception may be on its way up. If the call raises, that goes on instead.
int call_regardless(PyObject* function, PyObject* first, PyObject* second) {
  PyObject *type, *in_flight, *traceback;
  PyErr_Fetch(&type, &in_flight, &traceback);
  PyObject* done = PyObject_CallFunctionObjArgs(function, first, second, NULL);
  if (!done) {
    Py_XDECREF(type);
    Py_XDECREF(in_flight);
    Py_XDECREF(traceback);
    return -1;
  }
  Py_DECREF(done);
  PyErr_Restore(type, in_flight, traceback);
  return 0;
}

void drop_native_error(void) {
  Object* error = NULL;
  native.take_error(&error);
  if (error) release(error);
}

PyObject* raise_native_error(void) {
  if (!PyErr_Occurred()) return raise_made(PyObject_CallNoArgs(hooks.take_raised));
  drop_native_error();  // a signal handler raised; the native error only stands in for that
  return NULL;
}

static PyObject* text_of(const char* data, size_t size) {
  return PyUnicode_DecodeUTF8(data, size, "surrogateescape");
}

PyObject* decode_borrowed(const Cell* cell, PyObject* scope) {
  switch (cell->tag) {
    case TAG_NONE:
      Py_RETURN_NONE;
    case TAG_INT:
      return PyLong_FromLongLong(cell->integer);
    case TAG_BOOL:
      return PyBool_FromLong(cell->integer != 0);
    case TAG_FLOAT:
      return PyFloat_FromDouble(cell->real);
    case TAG_SMALL_STR:
      return text_of(cell->text, cell->length);
    case TAG_SMALL_BYTES:
      return PyBytes_FromStringAndSize(cell->text, cell->length);
    case TAG_STR:
      return text_of(BODY(Span, cell->object)->data, BODY(Span, cell->object)->size);
    case TAG_BYTES:
      return PyBytes_FromStringAndSize(BODY(Span, cell->object)->data,
                                       BODY(Span, cell->object)->size);
  }
  if (cell->tag < TAG_FIRST_OBJECT) {
    return PyObject_CallFunction(hooks.decode_borrowed, "iLO", cell->tag, (long long)cell->integer,
                                 scope);
  }
  retain(cell->object);
  return wrap(cell->object, scope);
}

PyObject* decode(Cell* owned, PyObject* scope) {
  if (owned->tag < TAG_FIRST_OBJECT) return decode_borrowed(owned, scope);
  if (owned->tag != TAG_STR && owned->tag != TAG_BYTES) return wrap(owned->object, scope);
  PyObject* content = decode_borrowed(owned, scope);
  native.release(owned->object);
  return content;
}
