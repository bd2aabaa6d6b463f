// The lock that stands in for the GIL on a free-threaded Python. See native/free_threading.py.
#include "accelerator.h"

#if FREE_THREADED
static PyObject *acquire, *let_go, *is_owned, *release_save, *acquire_restore;

int prepare_guard(PyObject* guard) {
  return (acquire = PyObject_GetAttrString(guard, "acquire")) &&
                 (let_go = PyObject_GetAttrString(guard, "release")) &&
                 (is_owned = PyObject_GetAttrString(guard, "_is_owned")) &&
                 (release_save = PyObject_GetAttrString(guard, "_release_save")) &&
                 (acquire_restore = PyObject_GetAttrString(guard, "_acquire_restore"))
             ? 0
             : -1;
}

// Fails if a signal handler raises while it waits.
int take_guard(void) {
  if (Py_IsFinalizing()) return 0;  // the threads that Python has stopped may hold it
  PyObject* done = PyObject_CallNoArgs(acquire);
  Py_XDECREF(done);
  return done ? 0 : -1;
}

void drop_guard(void) {
  if (Py_IsFinalizing()) return;
  PyObject* in_flight = PyErr_GetRaisedException();
  Py_XDECREF(PyObject_CallNoArgs(let_go));
  PyErr_SetRaisedException(in_flight);
}

// For a callback. Gives what `resume_guard` takes, which is null if this thread does not hold it.
PyObject* suspend_guard(void) {
  int is_held = PyObject_CallNoArgs(is_owned) == Py_True;  // which is immortal
  return is_held ? PyObject_CallNoArgs(release_save) : NULL;
}

void resume_guard(PyObject* held) {
  if (held) Py_XDECREF(PyObject_CallOneArg(acquire_restore, held));
  Py_XDECREF(held);
}
#endif
