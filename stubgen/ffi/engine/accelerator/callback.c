// Python callables as native functions.
#include "accelerator.h"

// A bare DLTensor is only lent, so it comes as a view that is emptied when the callback returns.
static PyObject* lend_view(const Cell* cell, PyObject* scope, Object** view) {
  PyObject* handle = PyObject_CallFunction(hooks.view_of, "n", (Py_ssize_t)cell->pointer);
  if (!handle) return NULL;
  retain(*view = PyLong_AsVoidPtr(handle));
  Py_DECREF(handle);
  return wrap(*view, scope);
}

static void revoke_view(Object* view) {
  static int64_t zero;
  Tensor* tensor = BODY(Tensor, view);
  tensor->data = NULL;
  tensor->byte_offset = 0;
  tensor->ndim = 1;
  tensor->shape = tensor->strides = &zero;
  release(view);
}

// For a framework's array over a view, which the exception's traceback may still show.
static void empty_in_place(PyObject* array) {
  PyObject *type, *in_flight, *traceback;
  PyErr_Fetch(&type, &in_flight, &traceback);
  PyObject* done = PyObject_CallFunctionObjArgs(hooks.empty_in_place, array, NULL);
  if (done) {
    Py_DECREF(done);
    PyErr_Restore(type, in_flight, traceback);
  } else {  // such as Ctrl-C, which goes on instead
    Py_XDECREF(type);
    Py_XDECREF(in_flight);
    Py_XDECREF(traceback);
  }
}

static int run(Kept* callback, const Cell* args, int32_t count, Cell* result) {
  void* few[2 * STACK_ARGS];
  few[0] = NULL;
  void** room = count <= STACK_ARGS ? few : PyMem_New(void*, 2 * (size_t)count);
  if (!room) {
    PyErr_NoMemory();
    return -1;
  }
  PyObject** values = (PyObject**)room;
  Object** views = (Object**)room + count;
  int32_t done = 0;
  int failed = 0;
  for (; done < count && !failed; done++) {
    views[done] = NULL;
    values[done] = args[done].tag == TAG_LENT_TENSOR && args[done].pointer
                       ? lend_view(&args[done], callback->scope, &views[done])
                       : decode_borrowed(&args[done], callback->scope);
    failed = !values[done];
  }
  PyObject* value = failed ? NULL : PyObject_Vectorcall(callback->payload, values, count, NULL);
  Cell cell;
  Frame frame = {callback->scope};
  failed = !value || encode_owned(value, &cell, &frame);
  finish_frame(&frame);
  if (!failed) *result = cell;
  Py_XDECREF(value);
  while (done--) {
    if (failed && views[done] && values[done]) empty_in_place(values[done]);
    Py_XDECREF(values[done]);
    if (views[done]) revoke_view(views[done]);
  }
  if (room != few) PyMem_Free(room);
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
