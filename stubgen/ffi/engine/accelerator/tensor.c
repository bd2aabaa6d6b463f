// Tensors in and out through DLPack capsules, and which of them are read-only.
#include "accelerator.h"

static const char VERSIONED[] = "dltensor_versioned", LEGACY[] = "dltensor";
static PyObject *dlpack_keywords, *dlpack_version;

// libtvm_ffi has four deleters for imported tensors. They run the producer's, which asks for the
// GIL, and at exit that would end the thread inside a destructor. So each gets a guard before it.
typedef void (*Deleter)(Object*, int);
static atomic_uintptr_t import_deleters[4];

static void delete_import(Object* tensor, int flags, int which) {
  int is_outside = !releasing_with_gil;
  if (is_outside && !begin_entering()) return;
  ((Deleter)atomic_load(&import_deleters[which]))(tensor, flags);
  if (is_outside) end_entering();
}
static void guard_0(Object* tensor, int flags) { delete_import(tensor, flags, 0); }
static void guard_1(Object* tensor, int flags) { delete_import(tensor, flags, 1); }
static void guard_2(Object* tensor, int flags) { delete_import(tensor, flags, 2); }
static void guard_3(Object* tensor, int flags) { delete_import(tensor, flags, 3); }
static const Deleter GUARDS[] = {guard_0, guard_1, guard_2, guard_3, NULL};

int prepare_tensors(void) {
  dlpack_keywords = PyTuple_Pack(1, names.max_version);
  dlpack_version = Py_BuildValue("(ii)", 1, 0);
  return dlpack_keywords && dlpack_version ? 0 : -1;
}

static void guard_deleter(Object* tensor) {
  uintptr_t deleter = (uintptr_t)tensor->deleter;
  for (int i = 0; GUARDS[i]; i++) {
    uintptr_t listed = atomic_load(&import_deleters[i]);
    if (!listed && atomic_compare_exchange_strong(&import_deleters[i], &listed, deleter)) {
      listed = deleter;
    }
    if (listed == deleter) {
      tensor->deleter = GUARDS[i];
      return;
    }
  }
}

static uintptr_t start_of(const Tensor* tensor) {
  return (uintptr_t)tensor->data + tensor->byte_offset;
}

int mark_tensor(Object* object, Mark mark) {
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

// Says 0 for an imported tensor that has a tie, too.
int is_imported(Object* tensor) {
  for (int i = 0; GUARDS[i]; i++) {
    if (tensor->deleter == GUARDS[i]) return 1;
  }
  return 0;
}

// The answer for a tensor that was imported or has been exported; UNMARKED for any other.
static Mark known_mark(Object* tensor) { return is_imported(tensor) ? WRITABLE : mark_of(tensor); }

int is_read_only(Object* tensor) {
  Mark known = known_mark(tensor);
  return known ? known == READ_ONLY : lies_in_read_only_memory(start_of(BODY(Tensor, tensor)));
}

int may_hold_read_only(const Cell* cell) {
  if (cell->tag == TAG_TENSOR) return is_read_only(cell->object);
  if (cell->tag != TAG_ARRAY) return cell->tag == TAG_LIST || is_mapping(cell->tag);
  const Span* items = BODY(Span, cell->object);
  for (const Cell* item = (const Cell*)items->data; item < (const Cell*)items->data + items->size;
       item++) {
    if (item->tag == TAG_ARRAY || may_hold_read_only(item)) return 1;  // which bounds the depth
  }
  return 0;
}

int search_for_read_only(const Cell* cells, Py_ssize_t count, const Frame* frame, int is_call) {
  Py_ssize_t plain = 0, vouched = 0;
  for (; plain < count; plain++) {
    if (frame->vouched && vouched < Py_SIZE(frame->vouched) &&
        cells[plain].tag >= TAG_FIRST_OBJECT &&
        PyLong_AsVoidPtr(LIST_ITEM(frame->vouched, vouched)) == cells[plain].object) {
      vouched++;
    } else if (may_hold_read_only(&cells[plain])) {
      break;
    }
  }
  if (plain == count) return 0;
  PyObject* done =
      PyObject_CallFunction(hooks.refuse_read_only, "y#Oi", cells, count * (Py_ssize_t)sizeof(Cell),
                            frame->vouched ? frame->vouched : Py_None, is_call);
  Py_XDECREF(done);
  return done ? 0 : -1;
}

// For a producer that has no streams.
PyObject* host_capsule_of(PyObject* producer) {
  PyObject* args[] = {producer, dlpack_version};
  PyObject* capsule = PyObject_VectorcallMethod(names.__dlpack__, args, 1, dlpack_keywords);
  if (capsule || !PyErr_ExceptionMatches(PyExc_TypeError)) return capsule;
  PyErr_Clear();  // a producer from before DLPack 1.0
  return PyObject_VectorcallMethod(names.__dlpack__, args, 1, NULL);
}

static void* content_of(PyObject* capsule, const char* name) {
  return PyCapsule_IsValid(capsule, name) ? PyCapsule_GetPointer(capsule, name) : NULL;
}

// The description in a capsule, if a function can be given it as it is.
Tensor* lendable_content(PyObject* capsule) {
  ManagedTensor* managed = content_of(capsule, VERSIONED);
  int fits =
      managed && managed->major == 1 && !(managed->flags & (DLPACK_READ_ONLY | DLPACK_PADDED));
  return fits && managed->tensor.strides ? &managed->tensor : NULL;
}

static Object* imported(int status, Object** tensor) {
  if (checked(status) == FAILED) return NULL;
  guard_deleter(*tensor);
  return *tensor;
}

Object* import_managed(ManagedTensor* managed) {
  Object* tensor;
  int status = native.import_tensor(managed, 0, 0, &tensor);
  if (status && managed->deleter) managed->deleter(managed);  // the library has not taken it
  if (!imported(status, &tensor)) return NULL;
  if (!(managed->flags & DLPACK_READ_ONLY) || !mark_tensor(tensor, READ_ONLY)) return tensor;
  release(tensor);
  return NULL;
}

Object* import_capsule(PyObject* capsule, PyObject* producer) {
  ManagedTensor* managed;
  LegacyTensor* legacy;
  int is_usable;
  BEGIN_ALONE_WITH(capsule);  // only one thread may take its content
  managed = content_of(capsule, VERSIONED);
  legacy = managed ? NULL : content_of(capsule, LEGACY);
  is_usable = legacy || (managed && managed->major == 1);
  if (is_usable) PyCapsule_SetName(capsule, legacy ? "used_dltensor" : "used_dltensor_versioned");
  END_ALONE();
  Object* tensor;
  if (legacy) return imported(native.import_legacy_tensor(legacy, 0, 0, &tensor), &tensor);
  if (is_usable) return import_managed(managed);
  int major = managed ? managed->major : 0;
  return (Object*)raise_made(PyObject_CallFunction(hooks.unusable_capsule, "Oi", producer, major));
}

static void release_if_unused(PyObject* capsule) {
  ManagedTensor* managed = content_of(capsule, VERSIONED);
  LegacyTensor* legacy = content_of(capsule, LEGACY);
  if (managed) managed->deleter(managed);
  if (legacy) legacy->deleter(legacy);
}

// Says whether the tensor goes out read-only, or -1.
static int note_export(Object* tensor) {
  if (is_read_only(tensor)) return 1;
  return known_mark(tensor) ? 0 : mark_tensor(tensor, WRITABLE);
}

ManagedTensor* export_managed(Object* tensor) {
  ManagedTensor* managed;
  int read_only = note_export(tensor);
  if (read_only < 0 || checked(native.export_tensor(tensor, &managed)) == FAILED) return NULL;
  managed->flags = read_only ? DLPACK_READ_ONLY : 0;
  return managed;
}

PyObject* export_capsule(Object* tensor, int versioned) {
  if (versioned) {
    ManagedTensor* managed = export_managed(tensor);
    return managed ? PyCapsule_New(managed, VERSIONED, release_if_unused) : NULL;
  }
  LegacyTensor* legacy;
  if (note_export(tensor) < 0 || checked(native.export_legacy_tensor(tensor, &legacy)) == FAILED) {
    return NULL;
  }
  return PyCapsule_New(legacy, LEGACY, release_if_unused);
}
