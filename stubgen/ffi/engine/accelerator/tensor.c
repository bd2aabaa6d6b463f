// Tensors in and out through DLPack capsules, and which of them are read-only.
#include "accelerator.h"

static const char VERSIONED[] = "dltensor_versioned", LEGACY[] = "dltensor";
static PyObject *dlpack_name, *dlpack_keywords, *dlpack_version;

// By these an imported tensor is told from a native one. libtvm_ffi has four of them.
static void* import_deleters[8];

int prepare_tensors(void) {
  dlpack_name = PyUnicode_InternFromString("__dlpack__");
  dlpack_keywords = Py_BuildValue("(N)", PyUnicode_InternFromString("max_version"));
  dlpack_version = Py_BuildValue("(ii)", 1, 0);
  return dlpack_name && dlpack_keywords && dlpack_version ? 0 : -1;
}

// Where the tensor's deleter is listed, or else the place for it.
static void** listing_of(Object* tensor) {
  void** place = import_deleters;
  while (*place && *place != (void*)tensor->deleter && place < import_deleters + 7) place++;
  return place;
}

static uintptr_t start_of(const Tensor* tensor) {
  return (uintptr_t)tensor->data + tensor->byte_offset;
}

static int mark_tensor(Object* object, Mark mark) {
  const Tensor* tensor = BODY(Tensor, object);
  int64_t size = (tensor->bits * tensor->lanes + 7) / 8, packed = 1;
  uintptr_t low = start_of(tensor), high = low + size;
  for (int32_t axis = tensor->ndim; axis--; packed *= tensor->shape[axis]) {
    int64_t stride = tensor->strides ? tensor->strides[axis] : packed;
    int64_t reach = (tensor->shape[axis] - 1) * stride * size;
    *(reach < 0 ? &low : &high) += reach;
  }
  return set_mark(object, mark, low, high);
}

// The answer for a tensor that was imported or has been exported; UNMARKED for any other.
static Mark known_mark(Object* tensor) {
  return tensor->deleter && *listing_of(tensor) == (void*)tensor->deleter ? WRITABLE
                                                                         : mark_of(tensor);
}

int is_read_only(Object* tensor) {
  Mark known = known_mark(tensor);
  return known ? known == READ_ONLY : lies_in_read_only_memory(start_of(BODY(Tensor, tensor)));
}

static PyObject* capsule_of(PyObject* producer) {
  PyObject* args[] = {producer, dlpack_version};
  PyObject* capsule = PyObject_VectorcallMethod(dlpack_name, args, 1, dlpack_keywords);
  if (capsule) return capsule;
  if (PyErr_ExceptionMatches(PyExc_TypeError)) {  // a producer from before DLPack 1.0
    PyErr_Clear();
    return PyObject_VectorcallMethod(dlpack_name, args, 1, NULL);
  }
  if (!PyErr_ExceptionMatches(PyExc_AttributeError)) return NULL;
  PyObject *type, *error, *traceback;
  PyErr_Fetch(&type, &error, &traceback);
  int is_producer = PyObject_HasAttr(producer, dlpack_name);
  PyErr_Restore(type, error, traceback);
  if (is_producer) return NULL;
  PyErr_Clear();
  return Py_NewRef(producer);
}

static Object* import_capsule(PyObject* capsule, PyObject* producer) {
  int versioned = PyCapsule_IsValid(capsule, VERSIONED);
  ManagedTensor* managed = versioned ? PyCapsule_GetPointer(capsule, VERSIONED) : NULL;
  if (versioned ? managed->major != 1 : !PyCapsule_IsValid(capsule, LEGACY)) {
    int major = versioned ? managed->major : 0;
    return (Object*)raise_made(PyObject_CallFunction(hooks.unusable_capsule, "Oi", producer, major));
  }
  Object* tensor;
  int status = versioned ? native.import_tensor(managed, 0, 0, &tensor)
                         : native.import_legacy_tensor(PyCapsule_GetPointer(capsule, LEGACY), 0, 0,
                                                       &tensor);
  if (checked(status) == FAILED) return NULL;
  PyCapsule_SetName(capsule, versioned ? "used_dltensor_versioned" : "used_dltensor");
  *listing_of(tensor) = (void*)tensor->deleter;
  if (versioned && managed->flags & DLPACK_READ_ONLY && mark_tensor(tensor, READ_ONLY)) {
    release(tensor);
    return NULL;
  }
  return tensor;
}

Object* import_tensor(PyObject* producer) {
  PyObject* capsule = PyCapsule_CheckExact(producer) ? Py_NewRef(producer) : capsule_of(producer);
  Object* tensor = capsule ? import_capsule(capsule, producer) : NULL;
  Py_XDECREF(capsule);
  return tensor;
}

static void release_if_unused(PyObject* capsule) {
  void* content;
  if (PyCapsule_IsValid(capsule, VERSIONED)) {
    content = PyCapsule_GetPointer(capsule, VERSIONED);
    ((ManagedTensor*)content)->deleter(content);
  } else if (PyCapsule_IsValid(capsule, LEGACY)) {
    content = PyCapsule_GetPointer(capsule, LEGACY);
    ((LegacyTensor*)content)->deleter(content);
  }
}

PyObject* export_capsule(Object* tensor, int versioned) {
  int read_only = is_read_only(tensor);
  if (!read_only && !known_mark(tensor) && mark_tensor(tensor, WRITABLE)) return NULL;
  ManagedTensor* managed;
  LegacyTensor* legacy;
  int status =
      versioned ? native.export_tensor(tensor, &managed) : native.export_legacy_tensor(tensor, &legacy);
  if (checked(status) == FAILED) return NULL;
  if (!versioned) return PyCapsule_New(legacy, LEGACY, release_if_unused);
  managed->flags = read_only ? DLPACK_READ_ONLY : 0;
  return PyCapsule_New(managed, VERSIONED, release_if_unused);
}
