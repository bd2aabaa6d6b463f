// When references are dropped, and what threads may still do once the process is exiting.
//
// Our native deleters never enter Python: they may run on any thread, inside a C++ destructor, or
// after the interpreter has gone. They only queue their Python objects, which are dropped when a
// thread comes back from native code, or else by a pending call on the main thread.
#include "accelerator.h"

static _Atomic(Kept*) queue;
static atomic_int in_native;  // threads in a call or a destructor; changed only under the GIL
static atomic_int in_callback, scheduling, closed;
static unsigned long exiting_thread;

static int drop_queued(void* unused) {
  Kept* kept = atomic_exchange(&queue, NULL);
  while (kept) {
    Kept gone = *kept;
    free(kept);
    Py_XDECREF(gone.payload);
    Py_XDECREF(gone.scope);
    kept = gone.next;
  }
  return 0;
}

void drop_later(void* memory) {
  Kept *kept = memory, *first = atomic_load(&queue);
  do {
    kept->next = first;
  } while (!atomic_compare_exchange_weak(&queue, &first, kept));
  if (first || atomic_load(&in_native) > 0) return;  // somebody will come by
  atomic_fetch_add(&scheduling, 1);
  if (!atomic_load(&closed)) Py_AddPendingCall(drop_queued, NULL);
  atomic_fetch_sub(&scheduling, 1);
}

static inline int is_shut_out(void) {
  return atomic_load_explicit(&closed, memory_order_relaxed) &&
         PyThread_get_thread_ident() != exiting_thread;
}

static inline void count_in_native(int change) {
  int count = atomic_load_explicit(&in_native, memory_order_relaxed);
  atomic_store_explicit(&in_native, count + change, memory_order_relaxed);
}

void enter_native(void) {
  if (is_shut_out()) {  // stop for good, as Python would stop a daemon thread
    PyThread_type_lock never = PyThread_allocate_lock();
    PyEval_SaveThread();
    for (;;) PyThread_acquire_lock(never, WAIT_LOCK);
  }
  count_in_native(1);
}

void leave_native(void) {
  count_in_native(-1);
  if (atomic_load_explicit(&queue, memory_order_relaxed)) drop_queued(NULL);
}

// Whether a callback may run. Static destructors and native threads outlive the interpreter.
int enter_callback(void) {
  atomic_fetch_add(&in_callback, 1);
  if (!atomic_load(&closed) || (!is_shut_out() && PyGILState_GetThisThreadState())) return 1;
  leave_callback();
  return 0;
}

void leave_callback(void) { atomic_fetch_sub(&in_callback, 1); }

void release(Object* object) {
  uint64_t counts = atomic_load_explicit(&object->counts, memory_order_relaxed);
  while ((uint32_t)counts > 1) {
    if (atomic_compare_exchange_weak_explicit(&object->counts, &counts, counts - 1,
                                              memory_order_release, memory_order_relaxed)) {
      return;
    }
  }
  enter_native();
  // A destructor may wait for a thread that needs the GIL. A DLPack deleter expects to find it
  // held.
  PyThreadState* thread =
      object->tag == TAG_TENSOR && is_imported(object) ? NULL : PyEval_SaveThread();
  native.release(object);
  if (thread) PyEval_RestoreThread(thread);
  leave_native();
}

PyObject* close_engine(PyObject* module, PyObject* unused) {
  exiting_thread = PyThread_get_thread_ident();
  atomic_store(&closed, 1);
  Py_RETURN_NONE;
}

PyObject* is_busy(PyObject* module, PyObject* unused) {
  return PyBool_FromLong(in_native > 0 || in_callback > 0 || scheduling > 0);
}

void lifetimes_after_fork(void) { in_native = in_callback = scheduling = 0; }
