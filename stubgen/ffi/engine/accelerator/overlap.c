// Where tensors lie in memory. objects/contracts/overlap.py gives the reasons.
#include "accelerator.h"

static int64_t item_size(const Tensor* tensor) { return (tensor->bits * tensor->lanes + 7) / 8; }

static int64_t stride_of(const Tensor* tensor, int32_t axis) {
  if (tensor->strides) return tensor->strides[axis];
  int64_t packed = 1;
  while (++axis < tensor->ndim) packed *= tensor->shape[axis];
  return packed;
}

static int is_empty(const Tensor* tensor) {
  for (int32_t axis = 0; axis < tensor->ndim; axis++) {
    if (!tensor->shape[axis]) return 1;
  }
  return 0;
}

int is_packed(const Tensor* tensor) {
  int64_t packed = 1;
  for (int32_t axis = tensor->ndim; tensor->strides && axis--; packed *= tensor->shape[axis]) {
    if (tensor->shape[axis] != 1 && tensor->strides[axis] != packed) return is_empty(tensor);
  }
  return 1;
}

int is_same_view(const Tensor* first, const Tensor* second) {
  int is_same = (uintptr_t)first->data + first->byte_offset ==
                    (uintptr_t)second->data + second->byte_offset &&
                first->ndim == second->ndim && item_size(first) == item_size(second);
  for (int32_t axis = 0; is_same && axis < first->ndim; axis++) {
    is_same = first->shape[axis] == second->shape[axis] &&
              (first->shape[axis] == 1 || stride_of(first, axis) == stride_of(second, axis));
  }
  return is_same;
}

typedef struct {
  uint64_t start, size;
} Extent;

// With a period, the axes that step by a multiple of it are left out.
static inline Extent extent_of(const Tensor* tensor, uint64_t period) {
  int64_t size = item_size(tensor);
  Extent extent = {(uintptr_t)tensor->data + tensor->byte_offset, size};
  for (int32_t axis = 0; axis < tensor->ndim; axis++) {
    int64_t step = stride_of(tensor, axis) * size, reach = (tensor->shape[axis] - 1) * step;
    if (period && llabs(step) % period == 0) continue;
    if (reach < 0) extent.start += reach;
    extent.size += llabs(reach);
  }
  return extent;
}

int may_overlap(const Tensor* first, const Tensor* second) {
  Extent a = extent_of(first, 0), b = extent_of(second, 0);
  if (a.start + a.size <= b.start || b.start + b.size <= a.start) return 0;
  if (is_empty(first) || is_empty(second)) return 0;
  for (int32_t axis = 0; axis < first->ndim; axis++) {
    uint64_t period = llabs(stride_of(first, axis)) * item_size(first);
    if (!period) continue;
    a = extent_of(first, period);
    b = extent_of(second, period);
    uint64_t distance = (b.start % period + period - a.start % period) % period;
    if (a.size <= distance && distance + b.size <= period) return 0;
  }
  return 1;
}

// It says no only for axes in their usual order.
int may_overlap_itself(const Tensor* tensor) {
  int64_t reach = 0;
  for (int32_t axis = tensor->ndim; tensor->strides && axis--;) {
    if (tensor->shape[axis] > 1 && tensor->strides[axis] <= reach) return 1;
    reach += (tensor->shape[axis] - 1) * tensor->strides[axis];
  }
  return 0;
}
