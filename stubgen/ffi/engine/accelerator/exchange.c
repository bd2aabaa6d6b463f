// Tensors as arguments: how each is taken from its producer, and what that asks of the call.
#include "accelerator.h"

enum { CODE_FLOAT = 2, CODE_COMPLEX = 5 };
static const uint64_t LOW_ADDRESSES = 1ull << 38;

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

// A native container whose items read as a framework's tensors counts as one of them.
int note_container(Handle* container, Frame* frame) {
  PyObject *brought = PyObject_CallNoArgs(container->as_argument), *producer, *stream;
  Py_ssize_t allocator;
  int failed = !brought || !PyArg_ParseTuple(brought, "OnO", &producer, &allocator, &stream);
  if (!failed) {
    if (!frame->producer) frame->producer = Py_NewRef(frame->ours_came_first ? Py_None : producer);
    if (!frame->allocator) frame->allocator = (Allocator)allocator;
    failed = !frame->has_stream && stream != Py_None && take_stream(stream, frame);
  }
  Py_XDECREF(brought);
  return failed ? -1 : 0;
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

// Says 1 for a torch view of a storage that has no memory: its address is only its offset.
static int is_offset_alone(PyObject* value, const Tensor* tensor) {
  if ((uintptr_t)tensor->data >= LOW_ADDRESSES) return 0;
  PyObject* offset = PyObject_VectorcallMethod(names.storage_offset, &value, 1, NULL);
  long long elements = offset ? PyLong_AsLongLong(offset) : -1;
  Py_XDECREF(offset);
  if (elements < 0) return -1;
  return (uintptr_t)tensor->data == (uintptr_t)elements * ((tensor->bits * tensor->lanes + 7) / 8);
}

// The producer's table exports tensors whose memory does not hold their values, too.
static int check_values(PyObject* value, const Tensor* tensor, const Rule* rule) {
  int32_t last = tensor->ndim - 1;
  // torch's lazily negated views are the imaginary parts of conjugates: none has a stride of 1.
  int is_strided =
      tensor->code == CODE_FLOAT &&
      !(last >= 0 && tensor->strides && tensor->strides[last] == 1 && tensor->shape[last] > 1);
  int is_null = !tensor->data ? 1 : rule->is_torch ? is_offset_alone(value, tensor) : 0;
  if (is_null < 0) return -1;
  if (!is_null && !is_strided && tensor->code != CODE_COMPLEX) return 0;
  int has_memory = !is_null;
  for (int32_t axis = 0; axis <= last; axis++) has_memory |= tensor->shape[axis] == 0;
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
  if (!frame->allocator) frame->allocator = table->allocate;
  if (tensor->device_type == DEVICE_CPU || frame->has_stream || !table->current_stream) return 0;
  frame->device_type = tensor->device_type;
  frame->device_index = tensor->device_index;
  frame->has_stream =
      !table->current_stream(frame->device_type, frame->device_index, &frame->stream);
  return !frame->has_stream && PyErr_Occurred() ? -1 : 0;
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
    if (entry && !frame->exported_early) frame->exported_early = PyList_New(0);
    failed = !entry || !frame->exported_early || PyList_Append(frame->exported_early, entry);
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
  Tensor* lendable = room ? lendable_content(capsule) : NULL;
  if (lendable) {
    room->capsule = capsule;
    return lend(lendable, cell);
  }
  Encoded outcome = made(import_capsule(capsule, value), cell);
  Py_DECREF(capsule);
  return outcome;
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
