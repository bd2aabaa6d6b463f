// When references are dropped, and what threads may still do once the process is exiting.
//
// Our native deleters never enter Python: they may run on any thread, inside a C++ destructor, or
// after the interpreter has gone. They only queue their Python objects, which are dropped when the
// thread comes back from native code, or else by a pending call on the main thread.
#include "accelerator.h"

atomic_int is_closed;
static _Atomic(Kept*) queue;
static unsigned long exiting_thread;
static atomic_int entering;  // the threads that `close_engine` waits for
_Thread_local int releasing_with_gil;

// Says whether native code may enter Python now. If so, it calls `end_entering` once it is in.
// Static destructors and native threads outlive the interpreter.
int begin_entering(void) {
  atomic_fetch_add(&entering, 1);  // first, so that `close_engine` sees this or is seen
  if (!atomic_load(&is_closed)) return 1;
  if (PyThread_get_thread_ident() == exiting_thread && PyGILState_GetThisThreadState()) return 1;
  end_entering();
  return 0;
}

void end_entering(void) { atomic_fetch_sub(&entering, 1); }

// Says whether a thread is still on its way in.
PyObject* close_engine(PyObject* module, PyObject* unused) {
  exiting_thread = PyThread_get_thread_ident();
  atomic_store(&is_closed, 1);
  return PyBool_FromLong(atomic_load(&entering) > 0);
}

static Kept ring = {.older = &ring, .newer = &ring};
static atomic_flag ring_is_locked = ATOMIC_FLAG_INIT;  // only where there is no GIL

static void lock_ring(void) {
  while (FREE_THREADED && atomic_flag_test_and_set(&ring_is_locked)) continue;
}
static void unlock_ring(void) {
  if (FREE_THREADED) atomic_flag_clear(&ring_is_locked);
}

void lifetimes_after_fork(void) {
  atomic_store(&entering, 0);
  unlock_ring();
}

// Call it once the payload is set.
void keep(Kept* kept) {
  lock_ring();
  kept->older = ring.older;
  kept->newer = &ring;
  kept->older->newer = ring.older = kept;
  unlock_ring();
}

// For the exit, when no other thread runs any more.
PyObject* kept_objects(PyObject* module, PyObject* unused) {
  PyObject* all = PyList_New(0);
  for (Kept* kept = ring.newer; all && kept != &ring; kept = kept->newer) {
    if (PyList_Append(all, kept->payload)) Py_CLEAR(all);
  }
  return all;
}

static int drop_queued(void* unused) {
  Kept* kept = atomic_exchange(&queue, NULL);
  while (kept) {
    lock_ring();
    Kept gone = *kept;
    gone.older->newer = gone.newer;
    gone.newer->older = gone.older;
    unlock_ring();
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
  if (first || releasing_with_gil || !begin_entering())
    return;  // somebody will come by, or nobody need
  if (!atomic_load(&is_closed)) Py_AddPendingCall(drop_queued, NULL);
  end_entering();
}

void drop_queued_now(void) {
  if (atomic_load_explicit(&queue, memory_order_relaxed)) drop_queued(NULL);
}

// For an object whose destructor waits for nothing. Call `drop_queued_now` afterwards.
void release_with_gil(Object* object) {
  releasing_with_gil++;
  native.release(object);
  releasing_with_gil--;
}

void release(Object* object) {
  uint64_t seen = atomic_load_explicit(&object->counts, memory_order_relaxed);
  while ((uint32_t)seen > 1) {
    if (atomic_compare_exchange_weak_explicit(&object->counts, &seen, seen - 1,
                                              memory_order_release, memory_order_relaxed)) {
      return;
    }
  }
  if (object->tag == TAG_TENSOR && is_imported(object)) {
    release_with_gil(object);  // which its producer's deleter expects
  } else {                     // a destructor may wait for a thread that needs the GIL
    PyThreadState* thread = PyEval_SaveThread();
    native.release(object);
    PyEval_RestoreThread(thread);
  }
  drop_queued_now();
}
