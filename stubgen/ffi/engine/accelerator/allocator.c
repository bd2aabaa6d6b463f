// The allocator for kernels that allocate in a call whose tensors bring none.
#include "accelerator.h"

enum { ALIGNMENT = 64 };  // what compiled kernels and JAX expect

// One block holds the description, the shape and the data.
static int allocate(Tensor* wanted, ManagedTensor** out, void* context, SetError set_error) {
  if (wanted->device_type != DEVICE_CPU) {
    set_error(context, "RuntimeError",
              "only CPU memory can be allocated without a framework; "
              "pass a tensor of one, such as torch");
    return -1;
  }
  uint64_t bits = (uint64_t)wanted->bits * wanted->lanes, limit = UINT64_MAX / 4;
  for (int32_t axis = 0; axis < wanted->ndim; axis++) {
    int64_t length = wanted->shape[axis];
    if (length < 0) {
      set_error(context, "ValueError", "cannot allocate a tensor with a negative length");
      return -1;
    }
    bits = length && bits > limit / length ? limit : bits * length;
  }
  size_t described = sizeof(ManagedTensor) + wanted->ndim * sizeof(int64_t);
  ManagedTensor* managed = bits < limit ? malloc(described + ALIGNMENT + (bits + 7) / 8) : NULL;
  if (!managed) {
    set_error(context, "MemoryError", "cannot allocate a tensor of that size");
    return -1;
  }
  *managed =
      (ManagedTensor){.major = 1, .deleter = (void (*)(ManagedTensor*))free, .tensor = *wanted};
  char* end = (char*)managed + described;
  Tensor* tensor = &managed->tensor;
  tensor->data = end + (ALIGNMENT - (uintptr_t)end % ALIGNMENT) % ALIGNMENT;
  tensor->shape = (int64_t*)(managed + 1);
  for (int32_t axis = 0; axis < wanted->ndim; axis++) tensor->shape[axis] = wanted->shape[axis];
  tensor->strides = NULL;
  tensor->byte_offset = 0;
  *out = managed;
  return 0;
}

void install_default_allocator(void) {
  Allocator on_this_thread;
  if (native.get_allocator()) return;
  native.set_allocator(allocate, 1, &on_this_thread);
  native.set_allocator(on_this_thread, 0, NULL);
}
