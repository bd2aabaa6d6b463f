// Python callables as native functions.
#include "accelerator.h"

// A bare DLTensor is only lent: see values/loans.py.
static PyObject* lend(const Cell* cell, PyObject* scope, PyObject** loans) {
  if (!*loans && !(*loans = PyList_New(0))) return NULL;
  return PyObject_CallFunction(hooks.lend, "OnO", *loans, (Py_ssize_t)cell->pointer, scope);
}

static int run(Kept* callback, const Cell* args, int32_t count, Cell* result) {
  PyObject *few[STACK_ARGS], *loans = NULL;
  few[0] = NULL;
  PyObject** values = count <= STACK_ARGS ? few : PyMem_New(PyObject*, count);
  if (!values) {
    PyErr_NoMemory();
    return -1;
  }
  int32_t done = 0;
  int failed = 0;
  for (; done < count && !failed; done++) {
    values[done] = args[done].tag == TAG_LENT_TENSOR && args[done].pointer
                       ? lend(&args[done], callback->scope, &loans)
                       : decode_borrowed(&args[done], callback->scope);
    failed = !values[done];
  }
  PyObject* value = failed ? NULL : PyObject_Vectorcall(callback->payload, values, count, NULL);
  Cell cell;
  Frame frame = {callback->scope};
  failed = !value || encode_owned(value, &cell, &frame);
  if (!failed && (failed = refuse_read_only(&cell, 1, &frame, 0))) release_cell(&cell);
  finish_frame(&frame);
  Py_XDECREF(value);
  while (done--) Py_XDECREF(values[done]);
  if (values != few) PyMem_Free(values);
  if (loans && call_regardless(hooks.take_back, loans, failed ? Py_True : Py_False) && !failed) {
    release_cell(&cell);
    failed = 1;
  }
  Py_XDECREF(loans);
  if (!failed) *result = cell;
  return failed ? -1 : 0;
}

// Leaves the exception that is set on this thread for the native caller. Describing it takes
// Python code, in which a signal handler may raise: then that exception goes instead.
static void hand_exception_over(void) {
  for (int attempt = 0; attempt < 3; attempt++) {
    PyObject *type, *exception, *traceback;
    PyErr_Fetch(&type, &exception, &traceback);
    PyErr_NormalizeException(&type, &exception, &traceback);
    if (traceback) PyException_SetTraceback(exception, traceback);
    Object* error = make_error(exception);
    Py_XDECREF(type);
    Py_XDECREF(exception);
    Py_XDECREF(traceback);
    if (error) {
      native.set_error(error);
      release(error);
      return;
    }
  }
  PyErr_Clear();
  native.set_error_text("RecursionError", "no stack is left");
}

static int call_python(void* callback, const Cell* args, int32_t count, Cell* result) {
  if (!begin_entering()) return 0;
  PyGILState_STATE state = PyGILState_Ensure();
  end_entering();
  // A destructor may call back while an exception is on its way up.
  PyObject *type = NULL, *in_flight = NULL, *traceback = NULL;
  if (PyErr_Occurred()) PyErr_Fetch(&type, &in_flight, &traceback);
  PyObject* guard = suspend_guard();
  int status;
  BEGIN_NO_UNWINDING();
  if ((status = run(callback, args, count, result))) hand_exception_over();
  resume_guard(guard);
  END_NO_UNWINDING();
  if (type) PyErr_Restore(type, in_flight, traceback);
  PyGILState_Release(state);
  return status;
}

Object* make_function(PyObject* target, Frame* frame) {
  Callback* callback = malloc(sizeof *callback);
  if (!callback) return (Object*)PyErr_NoMemory();
  Object* function;
  if (checked(native.make_function(callback, call_python, drop_later, &function)) == FAILED) {
    free(callback);
    return NULL;
  }
  Kept kept = {.payload = Py_NewRef(target), .scope = Py_NewRef(frame->scope)};
  *callback = (Callback){kept, frame->callbacks, function};
  keep(&callback->kept);
  frame->callbacks = callback;
  retain(function);  // for the frame
  return function;
}
