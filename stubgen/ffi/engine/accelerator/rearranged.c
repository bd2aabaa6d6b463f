// Calls a function by a recipe, with no Python: see values/recipes.py.
#include "accelerator.h"

enum { RECIPE_TENSOR = 0x7FFF0000, RECIPE_LIST };

static int refuse(const char* message) {
  native.set_error_text("ValueError", message);
  return -1;
}

static int copy_results(const Cell* value, const Cell* places, int64_t count) {
  static const char CONTRADICTION[] =
      "the kernel's result contradicts its contract; correct one of the two";
  const Span* items = value->tag == TAG_ARRAY ? BODY(Span, value->object) : NULL;
  if (count != (items ? (int64_t)items->size : 1)) return refuse(CONTRADICTION);
  const Cell* results = items ? (const Cell*)items->data : value;
  for (int64_t i = 0; i < count; i++) {
    const Tensor* to = BODY(Tensor, places[i].object);
    if (to->device_type != DEVICE_CPU) {
      return refuse("a result can be copied only on the CPU; give the kernel an `out` parameter");
    }
    const Tensor* from = results[i].tag == TAG_TENSOR ? BODY(Tensor, results[i].object) : NULL;
    int is_alike = from && from->device_type == DEVICE_CPU && from->ndim == to->ndim &&
                   from->code == to->code && from->bits == to->bits && from->lanes == to->lanes &&
                   is_packed(from);
    uint64_t bits = to->bits * to->lanes;
    for (int32_t axis = 0; is_alike && axis < to->ndim; bits *= to->shape[axis++]) {
      is_alike = from->shape[axis] == to->shape[axis];
    }
    if (!is_alike) return refuse(CONTRADICTION);
    if (bits) memcpy(to->data + to->byte_offset, from->data + from->byte_offset, (bits + 7) / 8);
  }
  return 0;
}

static int call_by_recipe(void* function, const Cell* given, int32_t given_count, Cell* unused) {
  const Span* recipe = given_count && given->tag == TAG_ARRAY ? BODY(Span, given->object) : NULL;
  if (!recipe || recipe->size < 2) return refuse("this call has no recipe");
  int32_t count = (int32_t)(recipe->size / 2), done = 1;
  Cell* cells = malloc(count * sizeof(Cell));
  if (!cells) return refuse("no memory is left");
  for (int32_t i = 0; i < 2 * count; i++) {
    memcpy((char*)cells + i * sizeof(int64_t), &((const Cell*)recipe->data)[i].integer,
           sizeof(int64_t));
  }
  const Cell* tensors = given + 1;
  int64_t tensor_count = given_count - 1, result_count = cells[0].integer;
  Cell value = {0};
  int failed = 0;
  for (; !failed && done < count; done++) {
    Cell cell = cells[done];
    if (cell.tag == RECIPE_TENSOR) cells[done] = tensors[cell.integer];
    if (cell.tag == RECIPE_LIST) {
      failed = invoke(native.make_array, tensors + cell.integer, cell.length, &cells[done]);
    } else if (cells[done].tag >= TAG_FIRST_OBJECT) {
      retain(cells[done].object);
    }
  }
  failed =
      failed || invoke(function, cells + 1, count - 1, &value) ||
      (result_count && copy_results(&value, tensors + tensor_count - result_count, result_count));
  if (value.tag >= TAG_FIRST_OBJECT) native.release(value.object);
  while (--done) {
    if (cells[done].tag >= TAG_FIRST_OBJECT) native.release(cells[done].object);
  }
  free(cells);
  return failed ? -1 : 0;
}

static void release_function(void* function) { native.release(function); }

PyObject* new_rearranging(PyObject* module, PyObject* handle) {
  Object *function = object_of(handle), *made;
  if (!function ||
      checked(native.make_function(function, call_by_recipe, release_function, &made)) == FAILED) {
    return NULL;
  }
  retain(function);
  return wrap(made, ((Handle*)handle)->scope);
}
