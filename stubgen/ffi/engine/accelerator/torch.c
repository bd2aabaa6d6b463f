// What torch would say about a tensor and about this thread, read from its own structures, since
// asking takes longer than the call. In any doubt `admit` in frameworks/torch.py is asked.
#include "accelerator.h"

enum { UNASKED, IDLE, RECORDING, IN_DOUBT };  // what autograd and the tracers do, for `torch_state`

static inline uint64_t word_at(uint64_t address) { return *(const uint64_t*)(uintptr_t)address; }

static inline uint64_t impl_of(PyObject* value, const TorchLayout* layout) {
  return word_at((uintptr_t)value + layout->impl);
}

// Whether a torch tensor plainly lies inside its storage, with no sign or conjugation outstanding.
int is_plain_torch(PyObject* value, const Tensor* tensor, const TorchLayout* layout) {
  uint64_t impl = impl_of(value, layout);
  uint64_t storage = word_at(impl + layout->storage), elements = 1;
  if (!storage || !tensor->strides || word_at(impl + layout->keys) & layout->lazy_keys) return 0;
  for (int32_t axis = 0; axis < tensor->ndim; axis++) {
    if (!tensor->shape[axis]) return 1;
    elements += (uint64_t)(tensor->shape[axis] - 1) * tensor->strides[axis];
  }
  uint64_t data = word_at(storage + layout->data);
  int64_t size = (int64_t)word_at(storage + layout->size);  // negative if it is symbolic
  uint64_t start = (uintptr_t)tensor->data + tensor->byte_offset - data;
  return data && size > 0 && start < (uint64_t)size &&
         elements * ((tensor->bits * tensor->lanes + 7) / 8) <= size - start;
}

static int thread_state(const TorchLayout* layout) {
  // The dispatch keys that this thread includes and excludes, where they differ from the usual.
  static _Thread_local const uint64_t* keys;
  if (!keys) {
    PyObject* address = PyObject_CallNoArgs(layout->find_thread_keys);
    keys = address ? PyLong_AsVoidPtr(address) : NULL;
    Py_XDECREF(address);
    if (!keys) {
      PyErr_Clear();
      return IN_DOUBT;
    }
  }
  if (keys[0] & ~layout->usual_keys) return IN_DOUBT;  // a tracer, a mode or a transform
  if (keys[1] & layout->autograd_key) return IDLE;     // inference mode, or inside an operator
  PyObject* level = look_up(layout->forward_ad, names._current_level);
  int has_tangents = !level || PyLong_AsLong(level) >= 0;
  Py_XDECREF(level);
  if (!level) PyErr_Clear();
  return has_tangents ? IN_DOUBT : layout->is_grad_enabled() ? RECORDING : IDLE;
}

static void raise_version(uint64_t impl, const TorchLayout* layout) {
  uint64_t counter = word_at(impl + layout->counter);  // an inference tensor has none
  if (counter) atomic_fetch_add((_Atomic uint32_t*)(uintptr_t)(counter + layout->version), 1);
}

static NEVER_INLINE int ask(PyObject* value, const Rule* rule, int use, int has_contract) {
  PyObject* done = PyObject_CallMethod(rule->producer, "admit", "Oii", value, use, has_contract);
  Py_XDECREF(done);
  return done ? 0 : -1;
}

int admit_torch(PyObject* value, const Rule* rule, Frame* frame) {
  const TorchLayout* layout = rule->layout;
  if (layout && layout->counter) {
    if (!frame->torch_state) frame->torch_state = (char)thread_state(layout);
    uint64_t impl = impl_of(value, layout);
    int is_recording = frame->torch_state == RECORDING;
    if (frame->torch_state != IN_DOUBT && !(word_at(impl + layout->keys) & layout->wrapper_keys) &&
        !(is_recording && layout->requires_grad(impl))) {
      if (frame->use == WRITTEN || (frame->use && is_recording)) raise_version(impl, layout);
      return 0;
    }
    if (frame->has_contract && frame->torch_state != IN_DOUBT) {  // `call_kernel` has the answer
      PyErr_SetNone(PyExc_RuntimeError);
      return -1;
    }
  }
  return ask(value, rule, frame->use, frame->has_contract);
}

// For a tensor of any kind that has been admitted.
int note_write(PyObject* value) {
  Rule rule;
  if (find_rule(value, &rule)) return -1;
  int failed = 0;
  if (rule.layout && rule.layout->counter) {
    raise_version(impl_of(value, rule.layout), rule.layout);
  } else if (rule.is_torch) {
    failed = ask(value, &rule, WRITTEN, 0);
  }
  Py_DECREF(rule.tuple);
  return failed;
}
