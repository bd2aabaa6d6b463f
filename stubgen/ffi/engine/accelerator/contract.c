// The calls that plainly keep their contract. Python judges the rest, and words every error: see
// objects/contracts/matching.py. No function here says yes where that one would refuse.
#include "accelerator.h"

enum { NO_TENSOR, ONE, LIST, ANYTHING };  // a slot's `form`
enum { NOT_LEADING, SHARED, FREE };       // its `leading`
enum { PACKED, PACKED_ROWS, STRIDED };    // its `layout`
enum { NUMBER, NAME, ANY_LENGTH };        // a node's `kind`, unless that is an operator's sign
enum { NOWHERE = -1, NO_EXAMPLE = -2 };

struct Slot {      // as objects/contracts/tables.py packs it
  int64_t source;  // its position among the wrapper's parameters
  int64_t form, is_optional, use;
  int64_t name;     // of an integer: the length that it gives
  int64_t example;  // of an output: the position of a tensor on whose device it is allocated
  int64_t is_described, like, dtypes, dtype_count;  // `dtypes` and `axes` are places in the pool
  int64_t leading, axes, rank, has_arithmetic;
  int64_t devices, is_placed, layout, low_bits,
      aliases;  // the first and the last have a bit for each
};
typedef struct {
  int64_t kind, left, right;
} Node;

int unpack_contract(PyObject* tuple, Contract* contract) {
  Py_ssize_t size;
  return PyArg_ParseTuple(tuple, "y#y#nnpOO", &contract->slots, &size, &contract->pool, &size,
                          &contract->count, &contract->result_count, &contract->gives_outputs,
                          &contract->judge_result, &contract->finish)
             ? 0
             : -1;
}

void start_match(Match* match, const Contract* contract, PyObject* const* bound, PyObject** args) {
  match->contract = contract;
  match->known = match->allocated = match->to_convert = 0;
  match->leader = match->placed = NULL;
  match->count = 0;
  for (Py_ssize_t i = 0; i < contract->count; i++) args[i] = bound[contract->slots[i].source];
}

// A write is noted only once the call is sure to be made.
int use_of(const Match* match, Py_ssize_t position) {
  return match->contract->slots[position].use == UNKNOWN_USE ? UNKNOWN_USE : READ;
}

static inline const Tensor* tensor_in(const Cell* cell) {
  if (cell->tag == TAG_LENT_TENSOR) return cell->pointer;
  return cell->tag == TAG_TENSOR ? BODY(Tensor, cell->object) : NULL;
}

static inline uint32_t dtype_at(const void* bytes) {
  uint32_t dtype;
  memcpy(&dtype, bytes, sizeof dtype);
  return dtype;
}

// Follows `like` to an argument that is there, or else to the slot whose own dtypes count.
static const Slot* dtype_source(const Match* match, const Slot* slot, const void** dtype) {
  for (*dtype = NULL; slot->like != NOWHERE; slot = &match->contract->slots[slot->like]) {
    const Cell* cell = &match->cells[slot->like];
    if (cell->tag == TAG_ARRAY && BODY(Span, cell->object)->size) {
      cell = (const Cell*)BODY(Span, cell->object)->data;
    }
    const Tensor* tensor = tensor_in(cell);
    if (tensor || cell->tag == TAG_DTYPE) *dtype = tensor ? (const void*)&tensor->code : cell->text;
    if (cell->tag != TAG_NONE) return NULL;
  }
  return slot;
}

static int dtype_passes(const Match* match, const Slot* slot, const Tensor* tensor) {
  const void* given;
  uint32_t dtype = dtype_at(&tensor->code);
  if (!(slot = dtype_source(match, slot, &given))) return given && dtype_at(given) == dtype;
  const int64_t* choices = match->contract->pool + slot->dtypes;
  for (int64_t i = 0; i < slot->dtype_count; i++) {
    if (choices[i] == dtype) return 1;
  }
  return !slot->dtype_count;
}

static inline const Node* node_at(const Match* match, int64_t place) {
  return (const Node*)(match->contract->pool + place);
}

static inline int is_known(const Match* match, int64_t name) { return match->known >> name & 1; }

static inline int settle(Match* match, int64_t name, int64_t length) {
  if (is_known(match, name)) return match->lengths[name] == length;
  match->known |= (uint64_t)1 << name;
  match->lengths[name] = length;
  return 1;
}

static inline int is_small(int64_t number) { return 0 <= number && number <= INT32_MAX; }

// Says 0 if a name has no value yet, or if the numbers are such that C might differ from Python.
static int evaluate(const Match* match, const Node* node, int64_t* value) {
  if (node->kind <= ANY_LENGTH) {
    if (node->kind == ANY_LENGTH || (node->kind == NAME && !is_known(match, node->left))) return 0;
    *value = node->kind == NAME ? match->lengths[node->left] : node->left;
    return 1;
  }
  int64_t a, b;
  if (!evaluate(match, node_at(match, node->left), &a) ||
      !evaluate(match, node_at(match, node->right), &b) || !is_small(a) || !is_small(b) ||
      (node->kind == '/' && !b)) {
    return 0;
  }
  *value = node->kind == '+'   ? a + b
           : node->kind == '-' ? a - b
           : node->kind == '*' ? a * b
                               : a / b;
  return 1;
}

// Whether the node has this value, once its one unknown name has been given the value for that.
static int solve(Match* match, const Node* node, int64_t length) {
  int64_t known;
  if (node->kind == ANY_LENGTH) return 1;
  if (evaluate(match, node, &known)) return known == length;
  if (node->kind == NAME) return length >= 0 && settle(match, node->left, length);
  const Node *left = node_at(match, node->left), *right = node_at(match, node->right);
  int is_left_known = evaluate(match, left, &known);
  if (node->kind == '/' || (!is_left_known && !evaluate(match, right, &known)) ||
      !is_small(known) || !is_small(length)) {
    return 0;
  }
  const Node* open = is_left_known ? right : left;
  if (node->kind == '+') return solve(match, open, length - known);
  if (node->kind == '-') return solve(match, open, is_left_known ? known - length : length + known);
  return known && length % known == 0 && solve(match, open, length / known);
}

// Names that stand alone come first, for all the tensors, and arithmetic in a second round.
static int axes_pass(Match* match, const Slot* slot, const Tensor* tensor, int is_second_round) {
  const int64_t* lengths = tensor->shape + tensor->ndim - slot->rank;
  const Node* node = node_at(match, slot->axes);
  for (int64_t axis = 0; axis < slot->rank; axis++, node++) {
    if ((node->kind > ANY_LENGTH) != is_second_round) continue;
    int is_met = node->kind == NAME ? settle(match, node->left, lengths[axis])
                                    : solve(match, node, lengths[axis]);
    if (!is_met) return 0;
  }
  return 1;
}

static int leading_passes(Match* match, const Slot* slot, const Tensor* tensor) {
  int32_t rank = tensor->ndim - (int32_t)slot->rank;
  if (rank < 0 || slot->leading != SHARED) return slot->leading ? rank >= 0 : !rank;
  if (!match->leader) {
    match->leader = tensor;
    match->leading_rank = rank;
    return 1;
  }
  int is_same = rank == match->leading_rank;
  while (is_same && rank--) is_same = tensor->shape[rank] == match->leader->shape[rank];
  return is_same;
}

static inline int is_on_same_device(const Tensor* first, const Tensor* second) {
  return first->device_type == second->device_type && first->device_index == second->device_index;
}

static int placement_passes(Match* match, const Slot* slot, const Tensor* tensor) {
  if (slot->devices &&
      !((uint32_t)tensor->device_type < 63 && slot->devices >> tensor->device_type & 1))
    return 0;
  if (slot->is_placed && !match->placed) match->placed = tensor;
  if (slot->is_placed && !is_on_same_device(match->placed, tensor)) return 0;
  if (((uintptr_t)tensor->data + tensor->byte_offset) & slot->low_bits) return 0;
  if (slot->layout == PACKED) return is_packed(tensor);
  int32_t last = tensor->ndim - 1;
  return slot->layout == STRIDED || last < 0 || !tensor->strides || tensor->strides[last] == 1;
}

static int tensor_passes(Match* match, const Slot* slot, const Cell* cell) {
  const Tensor* tensor = tensor_in(cell);
  if (!tensor || match->count == MOST_TENSORS) return 0;
  match->seen[match->count++] = (Seen){slot, tensor};
  return !slot->is_described ||
         (dtype_passes(match, slot, tensor) && leading_passes(match, slot, tensor) &&
          axes_pass(match, slot, tensor, 0) && placement_passes(match, slot, tensor));
}

static int cell_passes(Match* match, const Slot* slot, const Cell* cell) {
  if (cell->tag == TAG_NONE) return slot->is_optional || slot->example != NOWHERE;
  if (slot->form == ONE) return tensor_passes(match, slot, cell);
  if (cell->tag != TAG_ARRAY) return 0;
  const Span* items = BODY(Span, cell->object);
  for (size_t i = 0; i < items->size; i++) {
    if (!tensor_passes(match, slot, (const Cell*)items->data + i)) return 0;
  }
  return 1;
}

static int is_apart(const Match* match, const Seen* written, const Seen* other) {
  if (!is_on_same_device(written->tensor, other->tensor) ||
      !may_overlap(written->tensor, other->tensor))
    return 1;
  const Slot* slots = match->contract->slots;
  int is_allowed = written->slot - slots < match->contract->count &&
                   (written->slot->aliases >> (other->slot - slots) & 1 ||
                    other->slot->aliases >> (written->slot - slots) & 1);
  return is_allowed && is_same_view(written->tensor, other->tensor);
}

// For the tensors that have been seen from this one on.
static int second_round_passes(Match* match, int32_t first) {
  for (const Seen *each = match->seen + first, *end = match->seen + match->count; each < end;
       each++) {
    const Slot* slot = each->slot;
    if (slot->has_arithmetic && !axes_pass(match, slot, each->tensor, 1)) return 0;
    if (slot->use != WRITTEN) continue;
    if (!(slot->is_described && slot->layout == PACKED) && may_overlap_itself(each->tensor))
      return 0;
    for (const Seen* other = match->seen; other < end; other++) {
      if (other != each && !is_apart(match, each, other)) return 0;
    }
  }
  return 1;
}

static PyObject* shape_of_output(const Match* match, const Slot* slot) {
  if (slot->leading && !match->leader) return NULL;
  int32_t leading = slot->leading ? match->leading_rank : 0;
  PyObject* shape = PyTuple_New(leading + slot->rank);
  for (int32_t axis = 0; shape && axis < leading + slot->rank; axis++) {
    int64_t length = axis < leading ? match->leader->shape[axis] : -1;
    if (axis >= leading) evaluate(match, node_at(match, slot->axes) + axis - leading, &length);
    PyObject* number = length < 0 ? NULL : PyLong_FromLongLong(length);
    if (!number || PyTuple_SetItem(shape, axis, number)) Py_CLEAR(shape);
  }
  return shape;
}

// A new reference to the tensor whose kind an output gets; None if there is none at hand.
static PyObject* example_for(const Slot* output, PyObject* const* args) {
  PyObject* given = output->example == NO_EXAMPLE ? Py_None : args[output->example];
  int is_listed = (PyList_CheckExact(given) || PyTuple_CheckExact(given)) && Py_SIZE(given);
  return is_listed ? PySequence_GetItem(given, 0) : Py_NewRef(given);
}

// From the framework of another argument. Gives null, perhaps with an error set, if in doubt.
static PyObject* new_output(Match* match, const Slot* slot, PyObject* example) {
  const void* given;
  const Slot* source = dtype_source(match, slot, &given);
  Rule rule;
  if (!(source ? source->dtype_count == 1 : !!given) || find_rule(example, &rule)) return NULL;
  int64_t dtype = source ? match->contract->pool[source->dtypes] : dtype_at(given);
  PyObject* call[] = {rule.producer, example, shape_of_output(match, slot),
                      PyLong_FromLongLong(dtype)};
  int is_plain = rule.producer != Py_None && call[2] && call[3] &&
                 !(rule.is_immutable && match->contract->slots[slot->example].form == LIST);
  PyObject* made = is_plain ? PyObject_VectorcallMethod(names.allocate, call, 4, NULL) : NULL;
  if (made == Py_None) Py_CLEAR(made);
  if (rule.is_immutable) match->to_convert |= (uint64_t)1 << (slot - match->contract->slots);
  Py_XDECREF(call[2]);
  Py_XDECREF(call[3]);
  Py_DECREF(rule.tuple);
  return made;
}

static int note_writes(PyObject* value, const Slot* slot) {
  if (slot->form == ONE) return value == Py_None || is_handle(value) ? 0 : note_write(value);
  if (value == Py_None) return 0;
  PyObject* items = PySequence_Tuple(value);
  int failed = !items;
  for (Py_ssize_t i = 0; !failed && i < Py_SIZE(items); i++)
    failed = note_write(TUPLE_ITEM(items, i));
  Py_XDECREF(items);
  return failed;
}

// Says whether the call can be made. It puts the outputs that it allocates in their places.
int keep_contract(Match* match, PyObject** args, Cell* cells, Argument* kept, uint64_t lendable,
                  Frame* frame) {
  const Slot* slots = match->contract->slots;
  Py_ssize_t count = match->contract->count;
  int may_be_read_only = !!atomic_load_explicit(&read_only_count, memory_order_relaxed);
  match->cells = cells;
  for (Py_ssize_t i = 0; i < count; i++) {
    const Slot* slot = &slots[i];
    if (may_be_read_only && slot->use != READ && may_hold_read_only(&cells[i])) return 0;
    if (slot->form == ONE || slot->form == LIST) {
      if (!cell_passes(match, slot, &cells[i])) return 0;
    } else if (slot->form == ANYTHING ? slot->use == WRITTEN
                                      : slot->name != NOWHERE && cells[i].tag != TAG_NONE &&
                                            !(cells[i].tag == TAG_INT &&
                                              settle(match, slot->name, cells[i].integer))) {
      return 0;
    }
  }
  if (!second_round_passes(match, 0)) return 0;
  for (Py_ssize_t i = 0; i < count; i++) {
    if (slots[i].example == NOWHERE || cells[i].tag != TAG_NONE) continue;
    PyObject* example = example_for(&slots[i], args);
    PyObject* made = example ? new_output(match, &slots[i], example) : NULL;
    Py_XDECREF(example);
    if (!made) return 0;
    args[i] = made;
    match->allocated |= (uint64_t)1 << i;
    Encoded outcome = encode(made, &cells[i], frame, lendable >> i & 1 ? &kept[i] : NULL);
    kept[i].owned = outcome == OWNED;
    if (outcome == FAILED || !tensor_passes(match, &slots[i], &cells[i])) return 0;
  }
  for (Py_ssize_t i = 0; i < count; i++) {
    if (slots[i].use == WRITTEN && !(match->allocated >> i & 1) && note_writes(args[i], &slots[i]))
      return 0;
  }
  return 1;
}

// A tensor that the library still refers to may have to be copied, so that is left to Python too.
int result_passes(Match* match, const Cell* result) {
  const Contract* contract = match->contract;
  Py_ssize_t count = contract->result_count;
  const Cell* cells = result;
  if (count > 1 || (count && result->tag == TAG_ARRAY)) {
    if (result->tag != TAG_ARRAY || count == 1 || BODY(Span, result->object)->size != (size_t)count)
      return 0;
    cells = (const Cell*)BODY(Span, result->object)->data;
  }
  int32_t first = match->count;
  for (Py_ssize_t i = 0; i < count; i++) {
    const Slot* slot = &contract->slots[contract->count + i];
    if (!slot->is_described) continue;
    if (!cell_passes(match, slot, &cells[i])) return 0;
    if (cells[i].tag >= TAG_FIRST_OBJECT &&
        (uint32_t)atomic_load_explicit(&cells[i].object->counts, memory_order_relaxed) > 1)
      return 0;
  }
  return second_round_passes(match, first);
}

// JAX's arrays cannot be written, so an output for it is one of ours until now.
static int convert_output(PyObject** output, PyObject* example) {
  Rule rule;
  if (find_rule(example, &rule)) return -1;
  PyObject* array = PyObject_CallMethod(rule.producer, "from_dlpack", "(O)", *output);
  Py_DECREF(rule.tuple);
  if (!array) return -1;
  Py_DECREF(*output);
  *output = array;
  return 0;
}

// Takes the function's value, and gives the call's: the outputs, and then what the function gave.
PyObject* finish_match(Match* match, PyObject* value, int has_passed, PyObject** args) {
  const Contract* contract = match->contract;
  PyObject* parts[MOST_NAMED + 1];
  Py_ssize_t count = 0, result_count = contract->result_count;
  if (contract->finish != Py_None && value != Py_None) {
    PyObject* finished = PyObject_Vectorcall(contract->finish, &value, 1, NULL);
    Py_DECREF(value);
    if (!(value = finished)) return NULL;
  }
  if (!has_passed) {
    parts[0] = value;
    memcpy(parts + 1, args, contract->count * sizeof *args);
    PyObject* judged =
        PyObject_Vectorcall(contract->judge_result, parts, contract->count + 1, NULL);
    Py_DECREF(value);
    if (!(value = judged)) return NULL;
  }
  for (Py_ssize_t i = 0; contract->gives_outputs && i < contract->count; i++) {
    if (contract->slots[i].example == NOWHERE) continue;
    if (match->to_convert >> i & 1 && convert_output(&args[i], args[contract->slots[i].example])) {
      Py_DECREF(value);
      return NULL;
    }
    parts[count++] = args[i];
  }
  if (!count && result_count < 2) return value;
  PyObject* all = NULL;
  PyObject* results = result_count > 1 ? PySequence_Tuple(value)
                      : result_count   ? PyTuple_Pack(1, value)
                                       : PyTuple_New(0);
  if (count == 1 && !result_count) {
    all = Py_NewRef(parts[0]);
  } else if (results && (all = PyTuple_New(count + Py_SIZE(results)))) {
    for (Py_ssize_t i = 0; i < Py_SIZE(all); i++) {
      PyTuple_SetItem(all, i, Py_NewRef(i < count ? parts[i] : TUPLE_ITEM(results, i - count)));
    }
  }
  Py_XDECREF(results);
  Py_DECREF(value);
  return all;
}

void drop_outputs(Match* match, PyObject** args) {
  for (Py_ssize_t i = 0; i < match->contract->count; i++) {
    if (match->allocated >> i & 1) Py_DECREF(args[i]);
  }
}
