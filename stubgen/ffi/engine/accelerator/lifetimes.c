// When references are dropped, and what threads may still do once the process is exiting.
//
// Our native deleters never enter Python: they may run on any thread, inside a C++ destructor, or
// after the interpreter has gone. They only queue their Python objects, which are dropped when a
// thread comes back from native code, or else by a pending call on the main thread.
#include "accelerator.h"

static _Atomic(Kept*) queue;
static atomic_int scheduling, closed;
static unsigned long exiting_thread;

// How many threads are in a call or a destructor, and how many in a callback. Without a GIL the
// counts are spread over cache lines, or every call would wait for the other threads' calls.
typedef struct {
  _Alignas(128) atomic_int in_native;
  atomic_int in_callback;
} Counts;
enum { LINES = FREE_THREADED ? 64 : 1 };
static Counts counts[LINES];

static inline Counts* own_counts(void) {
  if (!FREE_THREADED) return counts;
  return &counts[((uint64_t)PyThread_get_thread_ident() * 0x9E3779B97F4A7C15u >> 58) % LINES];
}

static int is_any_in_native(void) {
  if (atomic_load(&own_counts()->in_native) > 0) return 1;
  for (int i = 0; FREE_THREADED && i < LINES; i++) {
    if (atomic_load(&counts[i].in_native) > 0) return 1;
  }
  return 0;
}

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
  if (first || is_any_in_native()) return;  // somebody will come by
  atomic_fetch_add(&scheduling, 1);
  if (!atomic_load(&closed)) Py_AddPendingCall(drop_queued, NULL);
  atomic_fetch_sub(&scheduling, 1);
}

static inline int is_shut_out(void) {
  return atomic_load(&closed) && PyThread_get_thread_ident() != exiting_thread;
}

static inline void count_in_native(int change) {
  atomic_int* count = &own_counts()->in_native;
  if (FREE_THREADED) {
    atomic_fetch_add(count, change);
  } else {  // the GIL is held, and this is quicker
    int former = atomic_load_explicit(count, memory_order_relaxed);
    atomic_store_explicit(count, former + change, memory_order_relaxed);
  }
}

// As Python would stop a daemon thread.
static NEVER_INLINE void stop_for_good(void) {
  count_in_native(-1);
  PyThread_type_lock never = PyThread_allocate_lock();
  PyEval_SaveThread();
  for (;;) PyThread_acquire_lock(never, WAIT_LOCK);
}

void enter_native(void) {
  count_in_native(1);  // first, so that either `is_busy` sees this thread, or it sees `closed`
  if (is_shut_out()) stop_for_good();
}

void leave_native(void) {
  count_in_native(-1);
  if (atomic_load(&queue)) drop_queued(NULL);
}

// Whether a callback may run. Static destructors and native threads outlive the interpreter.
int enter_callback(void) {
  atomic_fetch_add(&own_counts()->in_callback, 1);
  if (!atomic_load(&closed) || (!is_shut_out() && PyGILState_GetThisThreadState())) return 1;
  leave_callback();
  return 0;
}

void leave_callback(void) { atomic_fetch_sub(&own_counts()->in_callback, 1); }

void release(Object* object) {
  uint64_t seen = atomic_load_explicit(&object->counts, memory_order_relaxed);
  while ((uint32_t)seen > 1) {
    if (atomic_compare_exchange_weak_explicit(&object->counts, &seen, seen - 1,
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
  int busy = is_any_in_native() || atomic_load(&scheduling) > 0;
  for (int i = 0; i < LINES; i++) busy |= atomic_load(&counts[i].in_callback) > 0;
  return PyBool_FromLong(busy);
}

void lifetimes_after_fork(void) {
  memset(counts, 0, sizeof counts);
  atomic_store(&scheduling, 0);
}
