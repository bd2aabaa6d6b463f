// What we attach to a native object: Python objects that it keeps alive, and a tensor's mark.
// The object's deleter is replaced, and finds its tie in a hash table, without the GIL.
#include "accelerator.h"

typedef struct Tie {
  Kept kept;  // its payload is a list, or null
  struct Tie* chain;
  Object* object;
  void (*deleter)(Object*, int);
  Mark mark;
  uintptr_t low, high;  // the addresses of a marked tensor
} Tie;

static Tie* first_buckets[64];
static Tie** buckets = first_buckets;
static size_t bucket_count = 64, tie_count;
atomic_size_t read_only_count;
static atomic_flag locked = ATOMIC_FLAG_INIT;

static void lock(void) {
  while (atomic_flag_test_and_set_explicit(&locked, memory_order_acquire)) continue;
}
static void unlock(void) { atomic_flag_clear_explicit(&locked, memory_order_release); }
void ties_after_fork(void) { unlock(); }

// The link that points to an object's tie, or the null one at the end of its chain.
static Tie** link_to(Object* object) {
  Tie** link = &buckets[((uintptr_t)object * 0x9E3779B97F4A7C15u >> 32) & (bucket_count - 1)];
  while (*link && (*link)->object != object) link = &(*link)->chain;
  return link;
}

static void grow(void) {
  Tie **old = buckets, **larger = calloc(4 * bucket_count, sizeof *larger);
  if (!larger) return;
  size_t old_count = bucket_count;
  buckets = larger;
  bucket_count *= 4;
  for (size_t i = 0; i < old_count; i++) {
    for (Tie *entry = old[i], *next; entry; entry = next) {
      next = entry->chain;
      entry->chain = NULL;
      *link_to(entry->object) = entry;
    }
  }
  if (old != first_buckets) free(old);
}

static void delete_tied(Object* object, int flags) {
  // With weak references left, the deleter runs once more, and may still need the payloads.
  int last = flags & DELETER_FREES_MEMORY;
  lock();
  Tie **link = link_to(object), *entry = *link;
  if (entry->mark == READ_ONLY) read_only_count--;
  entry->mark = UNMARKED;
  void (*deleter)(Object*, int) = entry->deleter;
  if (last) {
    *link = entry->chain;
    tie_count--;
    object->deleter = deleter;
  }
  unlock();
  if (deleter) deleter(object, flags);
  if (last) (entry->kept.payload ? drop_later : free)(entry);
}

// The caller has a reference to the object, so its tie stays valid after the lock is released.
static Tie* tie_of(Object* object) {
  lock();
  Tie **link = link_to(object), *entry = *link;
  if (!entry && (entry = malloc(sizeof *entry))) {
    // In one step, because another copy of the accelerator may be tying it too.
    uintptr_t former = atomic_exchange((atomic_uintptr_t*)&object->deleter, (uintptr_t)delete_tied);
    *entry = (Tie){.object = object, .deleter = (void (*)(Object*, int))former};
    *link = entry;
    if (++tie_count > 2 * bucket_count) grow();
  }
  unlock();
  if (!entry) PyErr_NoMemory();
  return entry;
}

int tie(Object* object, PyObject* payload) {
  Tie* entry = tie_of(object);
  PyObject* fresh = entry ? PyList_New(0) : NULL;  // outside the lock: it can run finalisers
  if (!fresh) return -1;
  lock();
  if (!entry->kept.payload) {
    entry->kept.payload = Py_NewRef(fresh);
    keep(&entry->kept);
  }
  unlock();
  Py_DECREF(fresh);
  return PyList_Append(entry->kept.payload, payload);
}

PyObject* tied_to(Object* object) {
  lock();
  Tie* entry = *link_to(object);
  PyObject* payloads = entry ? entry->kept.payload : NULL;
  unlock();
  return payloads ? PySequence_List(payloads) : PyList_New(0);
}

int set_mark(Object* tensor, Mark mark, uintptr_t low, uintptr_t high) {
  Tie* entry = tie_of(tensor);
  if (!entry) return -1;
  lock();
  if (mark == READ_ONLY && entry->mark != READ_ONLY) read_only_count++;
  entry->mark = mark;
  entry->low = low;
  entry->high = high;
  unlock();
  return 0;
}

Mark mark_of(Object* tensor) {
  lock();
  Tie* entry = *link_to(tensor);
  Mark mark = entry ? entry->mark : UNMARKED;
  unlock();
  return mark;
}

// Memory that a writable tensor covers too is only a read-only alias, and does not count.
int lies_in_read_only_memory(uintptr_t address) {
  int marks = UNMARKED;
  lock();
  for (size_t i = 0; read_only_count && i < bucket_count; i++) {
    for (Tie* entry = buckets[i]; entry; entry = entry->chain) {
      if (entry->low <= address && address < entry->high) marks |= entry->mark;
    }
  }
  unlock();
  return marks == READ_ONLY;
}
