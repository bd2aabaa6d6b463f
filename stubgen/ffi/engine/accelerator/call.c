// One call of a native function, with the work before and after it.
#include "accelerator.h"

void drop_frame_contents(Frame* frame) {
  Py_XDECREF(frame->producer);
  Py_XDECREF(frame->exported_early);
  Py_XDECREF(frame->pending);
  Py_XDECREF(frame->join);
  Py_XDECREF(frame->vouched);
  for (Callback *callback = frame->callbacks, *next; callback; callback = next) {
    next = callback->sibling;
    release_with_gil(callback->function);  // whose deleter only queues its objects
  }
  if (frame->imported) detach_kept_tensors(frame);
  drop_queued_now();
}

// Once all arguments are known: what the tensors decide also holds for those before them.
static int settle_arguments(Frame* frame, int runs_kernels) {
  if (frame->pending && fork_stream(frame, runs_kernels)) return -1;
  if (frame->callbacks) {
    PyObject* scope = scope_for_results(frame);
    if (!scope) return -1;
    for (Callback* callback = frame->callbacks; callback; callback = callback->sibling) {
      Py_DECREF(callback->kept.scope);  // which the caller holds too
      callback->kept.scope = Py_NewRef(scope);
    }
    Py_DECREF(scope);
  }
  if (!frame->has_stream || !frame->exported_early) return 0;
  PyObject* done =
      PyObject_CallFunction(hooks.order_again, "ON", frame->exported_early, stream_of(frame));
  Py_XDECREF(done);
  return done ? 0 : -1;
}

static int tell_watcher(PyObject* watcher, const Cell* cells, Py_ssize_t count) {
  for (Py_ssize_t i = 0; i < count; i++) {
    int32_t tag = cells[i].tag;
    if (tag < TAG_FIRST_OBJECT || tag == TAG_STR || tag == TAG_BYTES || tag == TAG_TENSOR) continue;
    PyObject* done = PyObject_CallNoArgs(watcher);
    Py_XDECREF(done);
    return done ? 0 : -1;
  }
  return 0;
}

static int any_suspect(const Cell* cells, Py_ssize_t count, uint64_t suspects) {
  for (Py_ssize_t i = 0; i < count; i++) {
    if (cells[i].tag < TAG_FIRST_CLASS && ((suspects >> (cells[i].tag & 63)) & 1)) return 1;
  }
  return 0;
}

// Whether C++ might convert an item of this container.
static int holds_suspect(Object* container, uint64_t suspects) {
  if (!suspects) return 0;
  if (FREE_THREADED) return 1;  // another thread could change it as it is read
  if (is_sequence(container->tag)) {
    const Span* items = BODY(Span, container);
    return any_suspect((const Cell*)items->data, items->size, suspects);
  }
  int found = 0;
  for (int which = KEYS; !found && which <= VALUES; which++) {
    Py_ssize_t count = 0;
    Cell* cells = column_of(container, which, &count);
    if (!cells) PyErr_Clear();
    found = !cells || any_suspect(cells, count, suspects);
    release_column(cells, count);
  }
  return found;
}

// Where C++ would change a copy of a container, has the function's `_mirror_` say what to pass.
static NEVER_INLINE int start_mirror(PyObject* mirror, PyObject* const* args, const Argument* kept,
                                     Py_ssize_t count, const Cell** cells, PyObject** started) {
  int is_needed = 0;
  uint64_t suspects = PyLong_AsUnsignedLongLong(TUPLE_ITEM(mirror, 1));
  for (Py_ssize_t i = 0; !is_needed && i < count; i++) {
    const Cell* cell = &(*cells)[i];
    if (!is_sequence(cell->tag) && !is_mapping(cell->tag)) continue;
    is_needed = (kept[i].owned && (cell->tag == TAG_ARRAY || cell->tag == TAG_MAP)) ||
                holds_suspect(cell->object, suspects);
  }
  if (!is_needed) return 0;
  PyObject* given = PyTuple_New(count);
  if (!given) return -1;
  for (Py_ssize_t i = 0; i < count; i++) PyTuple_SetItem(given, i, Py_NewRef(args[i]));
  *started = PyObject_CallFunction(TUPLE_ITEM(mirror, 0), "Ny#", given, *cells,
                                   count * (Py_ssize_t)sizeof(Cell));
  if (!*started) return -1;
  *cells = (const Cell*)PyBytes_AsString(TUPLE_ITEM(*started, 0));
  return 0;
}

// Takes `started` and the call's `value`, which is null if it failed, and gives the value.
static NEVER_INLINE PyObject* finish_mirror(PyObject* started, PyObject* value, Frame* frame) {
  PyObject *kind, *error, *traceback;
  PyErr_Fetch(&kind, &error, &traceback);
  PyObject* scope = frame->producer ? scope_for_results(frame) : Py_NewRef(frame->scope);
  PyObject* done = scope ? PyObject_CallFunctionObjArgs(TUPLE_ITEM(started, 1), scope, NULL) : NULL;
  if (!done) Py_CLEAR(value);
  Py_XDECREF(done);
  Py_XDECREF(scope);
  Py_DECREF(started);
  if (kind) PyErr_Restore(kind, error, traceback);
  return value;
}

// Calls with the tensors' stream and allocator set, and restores the former ones.
static inline int invoke_among(const Frame* frame, Object* function, const Cell* cells,
                               int32_t count, Cell* result) {
  void* stream;
  Allocator allocator;
  if (frame->has_stream &&
      native.set_stream(frame->device_type, frame->device_index, frame->stream, &stream)) {
    return -1;
  }
  if (frame->allocator) native.set_allocator(frame->allocator, 0, &allocator);
  int failed = invoke(function, cells, count, result);
  if (frame->allocator) native.set_allocator(allocator, 0, NULL);
  if (frame->has_stream) native.set_stream(frame->device_type, frame->device_index, stream, NULL);
  return failed;
}

static inline PyObject* decode_result(Cell* result, const Frame* frame) {
  if (result->tag == TAG_NONE) Py_RETURN_NONE;
  if (result->tag == TAG_INT) return PyLong_FromLongLong(result->integer);
  if (result->tag <= TAG_BYTES || !frame->producer) return decode(result, frame->scope);
  PyObject* scope = scope_for_results(frame);
  if (!scope) release(result->object);
  PyObject* value = scope ? decode(result, scope) : NULL;
  Py_XDECREF(scope);
  return value;
}

// Has Python judge an argument that did not plainly pass. It raises, or gives what to pass.
static NEVER_INLINE int refit(const Check* check, PyObject* value, Cell* cell, Argument* kept,
                              Frame* frame) {
  if (kept->owned) release(cell->object);
  kept->owned = 0;
  PyObject* fitted = PyObject_CallFunctionObjArgs(check->fit, value, NULL);
  int failed = !fitted || encode_owned(fitted, cell, frame);
  Py_XDECREF(fitted);
  kept->owned = !failed && cell->tag >= TAG_FIRST_OBJECT;
  return failed;
}

// A library without big integers has refused one, which a check may accept or explain better.
static NEVER_INLINE Encoded refit_refused(const Check* check, Py_ssize_t position, PyObject* value,
                                          Cell* cell, Frame* frame) {
  while (check->position != NO_MORE && check->position != position) check++;
  if (!check->has_width && !check->parts) return FAILED;
  if (!PyErr_ExceptionMatches(PyExc_OverflowError)) return FAILED;
  PyErr_Clear();
  *cell = (Cell){.tag = TAG_REFUSED};  // so that `make_checks` has it judged
  return BORROWED;
}

// The cells are checked, not the values, so that no value is converted twice.
static ALWAYS_INLINE int make_checks(const Check* check, PyObject* const* args, Cell* cells,
                                     Argument* kept, Frame* frame) {
  do {
    Py_ssize_t at = check->position;
    if (!passes(check, &cells[at]) && refit(check, args[at], &cells[at], &kept[at], frame)) {
      return -1;
    }
  } while ((++check)->position != NO_MORE);
  return 0;
}

// Inlined, so that a call without checks or a contract has no trace of them.
static ALWAYS_INLINE PyObject* call_with(Handle* function, PyObject* const* args, Py_ssize_t count,
                                         PyObject* scope, int keep_gil, const Check* checks,
                                         Cell* cells, Argument* kept, Match* match) {
  Frame frame = {scope, .use = keep_gil ? READ : UNKNOWN_USE, .has_contract = !!match};
  PyObject *value = NULL, *mirror = NULL;
  const Cell* passed = cells;
  Py_ssize_t done = 0;
  for (uint64_t lendable = function->lendable; done < count; done++, lendable >>= 1) {
    kept[done].capsule = NULL;
    if (match) frame.use = (char)use_of(match, done);
    Encoded outcome = encode(args[done], &cells[done], &frame, lendable & 1 ? &kept[done] : NULL);
    if (outcome == FAILED && checks) {
      outcome = refit_refused(checks, done, args[done], &cells[done], &frame);
    }
    if (outcome == FAILED) break;
    kept[done].owned = outcome == OWNED;
  }
  int ready =
      done == count && !(checks && make_checks(checks, args, cells, kept, &frame)) &&
      (match ? keep_contract(match, (PyObject**)args, cells, kept, function->lendable, &frame)
             : keep_gil || !refuse_read_only(cells, count, &frame, 1)) &&
      !(frame.producer && settle_arguments(&frame, !keep_gil)) &&
      !(function->watcher && tell_watcher(function->watcher, cells, count)) &&
      !(function->mirror && start_mirror(function->mirror, args, kept, count, &passed, &mirror));
  if (match && !ready && PyErr_Occurred() && PyErr_ExceptionMatches(PyExc_Exception)) PyErr_Clear();
  int has_passed = 1;
  if (ready && !(keep_gil && take_guard())) {
    Cell result;
    PyThreadState* thread = keep_gil ? NULL : PyEval_SaveThread();
    int failed = invoke_among(&frame, function->object, passed, (int32_t)count, &result);
    thread ? PyEval_RestoreThread(thread) : drop_guard();
    if (!failed && function->watcher) drop_native_error();
    if (match && !failed) has_passed = result_passes(match, &result);
    value = failed ? raise_native_error() : decode_result(&result, &frame);
    if (frame.join && call_regardless(frame.join, NULL, NULL)) Py_CLEAR(value);
  }
  if (mirror) value = finish_mirror(mirror, value, &frame);
  if (match && value) value = finish_match(match, value, has_passed, (PyObject**)args);
  while (done--) {
    Py_XDECREF(kept[done].capsule);
    if (!kept[done].owned) continue;
    // The caller usually holds what a temporary was made of, so no destructor of note runs here.
    if (frame.may_own_last) {
      release(cells[done].object);
    } else {
      release_with_gil(cells[done].object);
    }
  }
  finish_frame(&frame);
  drop_queued_now();
  return value;
}

static ALWAYS_INLINE PyObject* make_call(PyObject* handle, PyObject* const* args, Py_ssize_t count,
                                         PyObject* scope, int keep_gil, const Check* checks) {
  Handle* function = (Handle*)handle;
  if (!function->object && !object_of(handle)) return NULL;
  if (function->object->tag != TAG_FUNCTION) {
    return PyErr_Format(PyExc_TypeError, "%R is no native function", handle);
  }
  Cell few_cells[STACK_ARGS], *cells = few_cells;
  few_cells[0] = (Cell){0};  // some variadic functions read a first argument without counting
  Argument few_kept[STACK_ARGS], *kept = few_kept;
  if (count > STACK_ARGS) {
    cells = count <= INT32_MAX ? PyMem_Malloc(count * (sizeof(Cell) + sizeof(Argument))) : NULL;
    if (!cells) return PyErr_NoMemory();
    kept = (Argument*)(cells + count);
  }
  PyObject* value = call_with(function, args, count, scope, keep_gil, checks, cells, kept, NULL);
  if (cells != few_cells) PyMem_Free(cells);
  return value;
}

PyObject* call(PyObject* function, PyObject* const* args, Py_ssize_t count, PyObject* scope,
               int keep_gil) {
  return make_call(function, args, count, scope, keep_gil, NULL);
}

PyObject* call_checked(PyObject* function, PyObject* const* args, Py_ssize_t count,
                       const Check* checks) {
  return make_call(function, args, count, ((Handle*)function)->scope, 0, checks);
}

PyObject* call_under_contract(PyObject* handle, PyObject* const* bound, const Check* checks,
                              const Contract* contract) {
  Handle* function = (Handle*)handle;
  Match match;
  PyObject* args[MOST_NAMED];
  Cell cells[MOST_NAMED];
  Argument kept[MOST_NAMED];
  start_match(&match, contract, bound, args);
  PyObject* value =
      call_with(function, args, contract->count, function->scope, 0, checks, cells, kept, &match);
  if (match.allocated) drop_outputs(&match, args);
  return value;
}

PyObject* call_with_tuple(PyObject* function, PyObject* args) {
  Py_ssize_t count = Py_SIZE(args);
  PyObject* few[STACK_ARGS];
  few[0] = NULL;
  PyObject** items = count <= STACK_ARGS ? few : PyMem_New(PyObject*, count);
  if (!items) return PyErr_NoMemory();
  for (Py_ssize_t i = 0; i < count; i++) items[i] = TUPLE_ITEM(args, i);
  PyObject* value = call(function, items, count, ((Handle*)function)->scope, 0);
  if (items != few) PyMem_Free(items);
  return value;
}
