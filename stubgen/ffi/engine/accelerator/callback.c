// Python callables as native functions.
#include "accelerator.h"

enum { STACK_ARGS = 8 };

// Static destructors and native threads outlive the interpreter, and must not enter it then.
static int python_is_alive(void) { return Py_IsInitialized() || PyGILState_GetThisThreadState(); }

static int is_common(const Cell* args, int32_t count) {
  for (int32_t i = 0; i < count; i++) {
    int32_t tag = args[i].tag;
    if (tag > TAG_FLOAT && tag != TAG_SMALL_STR && tag < TAG_FIRST_OBJECT) return 0;
  }
  return count <= STACK_ARGS;
}

static int store_result(PyObject* value, PyObject* scope, Cell* result) {
  PyObject* frame = NULL;
  Cell cell;
  Encoded outcome = encode(value, &cell, scope, &frame);
  if (outcome == BORROWED && cell.tag >= TAG_FIRST_OBJECT) retain(cell.object);
  if (outcome != FAILED) *result = cell;
  Py_XDECREF(frame);
  return outcome == FAILED ? -1 : 0;
}

static int run(PyObject* target, PyObject* scope, const Cell* args, int32_t count, Cell* result) {
  if (!is_common(args, count)) {
    PyObject* done = PyObject_CallFunction(hooks.run_callback, "OOnin", target, scope,
                                           (Py_ssize_t)args, count, (Py_ssize_t)result);
    Py_XDECREF(done);
    return done ? 0 : -1;
  }
  PyObject* values[STACK_ARGS];
  int32_t done = 0;
  for (; done < count; done++) {
    Cell cell = args[done];
    if (cell.tag >= TAG_FIRST_OBJECT) retain(cell.object);
    if (!(values[done] = decode(&cell, scope))) break;
  }
  PyObject* value = done == count ? PyObject_Vectorcall(target, values, count, NULL) : NULL;
  int status = value ? store_result(value, scope, result) : -1;
  Py_XDECREF(value);
  while (done--) Py_DECREF(values[done]);
  return status;
}

static void hand_exception_over(void) {
  PyObject *type, *exception, *traceback;
  PyErr_Fetch(&type, &exception, &traceback);
  PyErr_NormalizeException(&type, &exception, &traceback);
  if (traceback) PyException_SetTraceback(exception, traceback);
  PyObject* done = PyObject_CallOneArg(hooks.set_raised, exception);
  if (!done) {
    PyErr_Clear();
    native.set_error("RecursionError", "no stack is left for a callback");
  }
  Py_XDECREF(done);
  Py_XDECREF(type);
  Py_XDECREF(exception);
  Py_XDECREF(traceback);
}

static int call_python(void* pair, const Cell* args, int32_t count, Cell* result) {
  if (!python_is_alive()) return 0;
  PyGILState_STATE state = PyGILState_Ensure();
  // A destructor may call back while an exception is on its way up.
  PyObject *type = NULL, *in_flight = NULL, *traceback = NULL;
  if (PyErr_Occurred()) PyErr_Fetch(&type, &in_flight, &traceback);
  int status = run(PyTuple_GET_ITEM(pair, 0), PyTuple_GET_ITEM(pair, 1), args, count, result);
  if (status) hand_exception_over();
  if (type) PyErr_Restore(type, in_flight, traceback);
  PyGILState_Release(state);
  return status;
}

static void drop_python(void* pair) {
  if (!python_is_alive()) return;
  PyGILState_STATE state = PyGILState_Ensure();
  Py_DECREF((PyObject*)pair);
  PyGILState_Release(state);
}

Object* make_function(PyObject* target, PyObject* scope) {
  PyObject* pair = PyTuple_Pack(2, target, scope);
  Object* function = NULL;
  if (pair && native.make_function(pair, call_python, drop_python, &function)) {
    raise_native_error();
    Py_DECREF(pair);
  }
  return function;
}
