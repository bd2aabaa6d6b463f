// Tensors as arguments: how each is taken from its producer, and what that asks of the call.
#include "accelerator.h"

PyObject* stream_of(const Frame* frame) {
  if (!frame->has_stream) Py_RETURN_NONE;
  return Py_BuildValue("(iiK)", frame->device_type, frame->device_index,
                       (unsigned long long)(uintptr_t)frame->stream);
}

static int take_stream(PyObject* stream, Frame* frame) {
  unsigned long long handle;
  if (!PyArg_ParseTuple(stream, "iiK", &frame->device_type, &frame->device_index, &handle))
    return -1;
  frame->stream = (void*)(uintptr_t)handle;
  frame->has_stream = 1;
  return 0;
}

// What a native tensor or container brings from the call that made it.
int note_origin(Handle* value, Frame* frame) {
  PyObject *brought = PyObject_CallNoArgs(value->as_argument), *producer, *stream, *pending;
  Py_ssize_t allocator;
  int failed =
      !brought || !PyArg_ParseTuple(brought, "OnOO", &producer, &allocator, &stream, &pending);
  if (!failed) {
    if (!frame->producer) frame->producer = Py_NewRef(frame->ours_came_first ? Py_None : producer);
    if (!frame->allocator) frame->allocator = (Allocator)allocator;
    failed = (!frame->has_stream && stream != Py_None && take_stream(stream, frame)) ||
             (pending != Py_None && append(&frame->pending, pending));
  }
  Py_XDECREF(brought);
  return failed ? -1 : 0;
}

// See values/stream_order.py.
int fork_stream(Frame* frame, int runs_kernels) {
  PyObject* pair =
      PyObject_CallFunction(hooks.fork, "ONi", frame->pending, stream_of(frame), runs_kernels);
  if (!pair) return -1;
  if (TUPLE_ITEM(pair, 1) != Py_None) frame->join = Py_NewRef(TUPLE_ITEM(pair, 1));
  int failed = take_stream(TUPLE_ITEM(pair, 0), frame);
  Py_DECREF(pair);
  return failed;
}

// The scope for a call's results and for the arguments of its callbacks. See values/scope.py.
PyObject* scope_for_results(const Frame* frame) {
  if (!frame->producer || (frame->producer == Py_None && !frame->has_stream)) {
    return Py_NewRef(frame->scope);
  }
  PyObject* origin = frame->has_stream ? Py_BuildValue("(ON)", frame->producer, stream_of(frame))
                                       : Py_NewRef(frame->producer);
  PyObject* scope = origin ? look_up(frame->scope, origin) : NULL;
  Py_XDECREF(origin);
  return scope;
}

// The producer's table exports tensors whose memory does not hold their values, too.
static int check_values(PyObject* value, const Tensor* tensor, const Rule* rule) {
  if (rule->is_torch ? rule->layout && is_plain_torch(value, tensor, rule->layout) : !!tensor->data)
    return 0;
  int has_memory = !!tensor->data;
  for (int32_t axis = 0; axis < tensor->ndim; axis++) has_memory |= tensor->shape[axis] == 0;
  PyObject* done = PyObject_CallMethod(rule->producer, "check_values", "Oi", value, has_memory);
  Py_XDECREF(done);
  return done ? 0 : -1;
}

static int remember(Imported imported, Frame* frame) {
  if (frame->imported_count % STACK_ARGS == 0) {
    size_t room = (frame->imported_count + STACK_ARGS) * sizeof imported;
    Imported* larger = PyMem_Realloc(frame->imported, room);
    if (!larger) {
      PyErr_NoMemory();
      return -1;
    }
    frame->imported = larger;
  }
  Py_INCREF(imported.value);
  retain(imported.tensor);
  frame->imported[frame->imported_count++] = imported;
  return 0;
}

// torch's export follows later changes to the shape or the data of the tensor, as `module.half()`
// makes them. So one that outlives its call is moved over to an alias that nobody else can change.
static void detach(Imported kept) {
  PyObject *type, *in_flight, *traceback;
  PyErr_Fetch(&type, &in_flight, &traceback);
  PyObject* alias = PyObject_VectorcallMethod(names.detach, &kept.value, 1, NULL);
  Tensor *tensor = BODY(Tensor, kept.tensor), stable;
  if (alias && kept.table->describe && !kept.table->describe(alias, &stable) &&
      stable.ndim == tensor->ndim && !tie(kept.tensor, alias)) {
    tensor->shape = stable.shape;
    tensor->strides = stable.strides;
  }
  if (PyErr_Occurred()) PyErr_WriteUnraisable(kept.value);
  Py_XDECREF(alias);
  PyErr_Restore(type, in_flight, traceback);
}

void detach_kept_tensors(Frame* frame) {
  for (Py_ssize_t i = 0; i < frame->imported_count; i++) {
    Imported each = frame->imported[i];
    if ((uint32_t)atomic_load_explicit(&each.tensor->counts, memory_order_relaxed) > 1)
      detach(each);
    release_with_gil(each.tensor);
    Py_DECREF(each.value);
  }
  PyMem_Free(frame->imported);
}

static int note(PyObject* value, const Tensor* tensor, const Rule* rule, Frame* frame) {
  const Exchange* table = rule->table;
  if (check_values(value, tensor, rule)) return -1;
  if (!frame->allocator) frame->allocator = rule->allocator;
  if (tensor->device_type == DEVICE_CPU || frame->has_stream || !table->current_stream) return 0;
  frame->device_type = tensor->device_type;
  frame->device_index = tensor->device_index;
  if (table->current_stream(frame->device_type, frame->device_index, &frame->stream)) {
    return PyErr_Occurred() ? -1 : 0;
  }
  // Elsewhere null is no stream.
  frame->has_stream = frame->stream || frame->device_type == DEVICE_CUDA ||
                      frame->device_type == DEVICE_CUDA_MANAGED ||
                      frame->device_type == DEVICE_ROCM;
  return 0;
}

static Encoded lend(Tensor* tensor, Cell* cell) {
  *cell = (Cell){.tag = TAG_LENT_TENSOR, .pointer = tensor};
  return BORROWED;
}

// By `__dlpack__`, in Python, which orders the producer's work before the call's stream.
static PyObject* export_in_order(PyObject* value, PyObject* producer, Frame* frame) {
  PyObject* pair = PyObject_CallMethod(producer, "export", "ON", value, stream_of(frame));
  if (!pair) return NULL;
  PyObject *capsule = Py_NewRef(PyTuple_GetItem(pair, 0)), *own = PyTuple_GetItem(pair, 1);
  int failed = 0;
  if (!frame->has_stream && own != Py_None) {
    failed = take_stream(own, frame);
  } else if (!frame->has_stream) {
    PyObject* entry = PyTuple_Pack(2, producer, value);
    failed = !entry || append(&frame->exported_early, entry);
    Py_XDECREF(entry);
  }
  Py_DECREF(pair);
  if (failed) Py_CLEAR(capsule);
  return capsule;
}

// `room` is where a tensor may be lent from, or null if the function may keep it.
Encoded encode_tensor(PyObject* value, const Rule* rule, Cell* cell, Frame* frame, Argument* room) {
  PyObject* producer = rule->producer;
  const Exchange* table = rule->table;
  ManagedTensor* managed;
  if (rule->is_torch && admit_torch(value, rule, frame)) return FAILED;
  if (table && room && table->describe) {
    if (!table->describe(value, &room->lent)) {
      return note(value, &room->lent, rule, frame) ? FAILED : lend(&room->lent, cell);
    }
  } else if (table && table->export && !table->export(value, &managed)) {
    Object* tensor = import_managed(managed);
    if (!tensor) return FAILED;
    if (!note(value, BODY(Tensor, tensor), rule, frame) &&
        !(rule->is_torch && remember((Imported){value, tensor, table}, frame))) {
      return made(tensor, cell);
    }
    release(tensor);
    return FAILED;
  }
  if (table && PyErr_Occurred()) {
    if (!PyErr_ExceptionMatches(PyExc_RuntimeError)) return FAILED;
    PyErr_Clear();  // `__dlpack__` says better what is wrong
  }
  PyObject* capsule =
      rule->has_no_streams ? host_capsule_of(value) : export_in_order(value, producer, frame);
  if (!capsule) return FAILED;
  if (!frame->allocator) frame->allocator = rule->allocator;
  Tensor* lendable = room && !rule->is_immutable ? lendable_content(capsule) : NULL;
  if (lendable) {
    room->capsule = capsule;
    return lend(lendable, cell);
  }
  Encoded outcome = made(import_capsule(capsule, value), cell);
  Py_DECREF(capsule);
  if (outcome == FAILED || !rule->is_immutable) return outcome;
  if (!mark_tensor(cell->object, READ_ONLY) && !tie(cell->object, producer)) return outcome;
  release(cell->object);
  return FAILED;
}

PyObject* tensor_from(PyObject* value, PyObject* scope) {
  Rule rule;
  if (find_rule(value, &rule)) return NULL;
  Frame frame = {scope};
  Cell cell;
  Encoded outcome;
  if (rule.producer != Py_None) {
    frame.producer = Py_NewRef(rule.producer);
    outcome = encode_tensor(value, &rule, &cell, &frame, NULL);
  } else {  // a capsule, or an object that has `__dlpack__` though its class has not
    int is_producer = PyObject_HasAttrString(value, "__dlpack__");
    PyObject* capsule = is_producer ? host_capsule_of(value) : Py_NewRef(value);
    outcome = capsule ? made(import_capsule(capsule, value), &cell) : FAILED;
    Py_XDECREF(capsule);
  }
  PyObject* result = NULL;
  if (outcome != FAILED) {
    PyObject* results = frame.has_stream ? scope_for_results(&frame) : Py_NewRef(scope);
    if (!results) release(cell.object);
    result = results ? wrap(cell.object, results) : NULL;
    Py_XDECREF(results);
  }
  finish_frame(&frame);
  Py_DECREF(rule.tuple);
  return result;
}

// The producer's own kind of array for an owned tensor.
PyObject* give_to_producer(Object* tensor, const Exchange* table, int is_torch) {
  const Tensor* description = BODY(Tensor, tensor);
  int read_only = is_torch && is_read_only(tensor), is_refused = read_only;
  for (int32_t axis = 0; is_torch && description->strides && axis < description->ndim; axis++) {
    is_refused |= description->strides[axis] < 0;
  }
  if (is_refused) {
    release(tensor);
    return raise_made(PyObject_CallFunction(hooks.refuse_for_torch, "i", read_only));
  }
  ManagedTensor* managed = export_managed(tensor);
  release(tensor);
  void* array = NULL;
  if (managed && table->adopt(managed, &array) && !PyErr_Occurred()) {
    PyErr_SetString(PyExc_BufferError, "the framework cannot take this tensor");
  }
  return array;
}
