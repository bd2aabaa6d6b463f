// One call of a native function.
#include "accelerator.h"

typedef struct {
  int owned;  // the cell holds a reference that must be released after the call
} Argument;

static inline PyObject* call_with(Object* function, PyObject* const* args, Py_ssize_t count,
                                  PyObject* scope, int keep_gil, Cell* cells, Argument* kept) {
  Frame frame = {scope};
  PyObject* value = NULL;
  Py_ssize_t done = 0;
  for (; done < count; done++) {
    Encoded outcome = encode(args[done], &cells[done], &frame);
    if (outcome == FAILED) break;
    kept[done].owned = outcome == OWNED;
  }
  enter_native();
  if (done == count) {
    Cell result;
    PyThreadState* thread = keep_gil ? NULL : PyEval_SaveThread();
    int failed = invoke(function, cells, (int32_t)count, &result);
    if (thread) PyEval_RestoreThread(thread);
    value = failed ? raise_native_error() : decode(&result, scope);
  }
  while (done--) {
    if (!kept[done].owned) continue;
    // The caller usually holds what a temporary was made of, so no destructor of note runs here.
    if (frame.may_own_last) {
      release(cells[done].object);
    } else {
      native.release(cells[done].object);
    }
  }
  leave_native();
  return value;
}

PyObject* call(PyObject* handle, PyObject* const* args, Py_ssize_t count, PyObject* scope,
               int keep_gil) {
  Object* function = ((Handle*)handle)->object;
  if (!function && !object_of(handle)) return NULL;
  if (function->tag != TAG_FUNCTION) {
    return PyErr_Format(PyExc_TypeError, "%R is no native function", handle);
  }
  if (count <= STACK_ARGS) {
    Cell cells[STACK_ARGS];
    Argument kept[STACK_ARGS];
    return call_with(function, args, count, scope, keep_gil, cells, kept);
  }
  Cell* cells = count <= INT32_MAX ? PyMem_Malloc(count * (sizeof(Cell) + sizeof(Argument))) : NULL;
  if (!cells) return PyErr_NoMemory();
  Argument* kept = (Argument*)(cells + count);
  PyObject* value = call_with(function, args, count, scope, keep_gil, cells, kept);
  PyMem_Free(cells);
  return value;
}

PyObject* call_with_tuple(PyObject* function, PyObject* args, PyObject* scope, int keep_gil) {
  Py_ssize_t count = Py_SIZE(args);
  PyObject* few[STACK_ARGS];
  few[0] = NULL;
  PyObject** items = count <= STACK_ARGS ? few : PyMem_New(PyObject*, count);
  if (!items) return PyErr_NoMemory();
  for (Py_ssize_t i = 0; i < count; i++) items[i] = PyTuple_GetItem(args, i);
  PyObject* value = call(function, items, count, scope, keep_gil);
  if (items != few) PyMem_Free(items);
  return value;
}
