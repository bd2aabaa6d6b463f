// The accelerated engine. It does what the ctypes engine in ../reference does, in C.
// It links to no TVM library: `connect` in module.c is handed all that it needs.
#pragma once
#include "portable.h"
// Python.h, above, must come before any other header.
#include "abi.h"

enum { INTERFACE = 7 };  // raised when accelerated.py and this extension no longer fit each other
enum { STACK_ARGS = 16 };

// Parts of libtvm_ffi, by the names in module.c.
typedef struct {
  int (*release)(Object*);
  int (*make_string)(const Span*, Cell*);
  int (*make_bytes)(const Span*, Cell*);
  int (*make_function)(void*, SafeCall, void (*)(void*), Object**);
  int (*make_opaque)(void*, int32_t, void (*)(void*), Object**);
  int (*import_tensor)(ManagedTensor*, int32_t, int32_t, Object**);
  int (*import_legacy_tensor)(LegacyTensor*, int32_t, int32_t, Object**);
  int (*export_tensor)(Object*, ManagedTensor**);
  int (*export_legacy_tensor)(Object*, LegacyTensor**);
  void (*take_error)(Object**);
  void (*set_error)(Object*);
  void (*set_error_text)(const char* kind, const char* message);
  int (*set_stream)(int32_t device_type, int32_t device_index, void* stream, void** former);
  int (*set_allocator)(Allocator, int for_all_threads, Allocator* former);
  Allocator (*get_allocator)(void);
  int (*find_function)(const Span*, Object**);
  Object *make_array, *make_list, *make_map, *make_dict, *get_absent, *function_metadata;
  struct {
    Object *size, *item, *cursor;
  } map, dict;
  Object *list_set, *list_append, *list_insert, *list_pop, *list_reverse;
  Object *list_erase_range, *list_replace_range;
  Object *dict_set, *dict_erase, *dict_clear;
  Object* absent;  // what `item` gives for a key that is not there
} Native;

// Python objects, by the names in accelerated.py.
typedef struct {
  PyObject *rules, *too_deep, *data_type, *device, *decode_borrowed, *take_raised, *new_error;
  PyObject *unusable_capsule, *lend, *take_back, *order_again, *fork, *refuse_for_torch;
  PyObject* refuse_read_only;
} Hooks;

typedef struct {  // interned strings
  PyObject *_packed, *_tag_, *__dlpack__, *max_version, *stream, *dl_device, *copy, *detach;
  PyObject *allocate, *_current_level;
} Names;

typedef struct {
  PyObject_HEAD Object* object;  // null until it is initialised
  PyObject* scope;
  PyObject* weak_references;
  uint64_t lendable;
  PyObject *watcher, *mirror, *as_argument;
} Handle;

extern atomic_int is_connected, is_closed;
extern Native native;
extern Hooks hooks;
extern Names names;
extern PyTypeObject *HandleType, *WrapperType, *BoundType, *GetterType;
extern PyObject* MethodType;
extern PyType_Spec handle_spec, callable_spec, wrapper_spec, getter_spec, bound_spec;

static inline int is_handle(PyObject* value) { return PyObject_TypeCheck(value, HandleType); }
static inline void retain(Object* object) {
  atomic_fetch_add_explicit(&object->counts, 1, memory_order_relaxed);
}
static inline void free_instance(void* self, void (*free_memory)(void*)) {
  PyObject* type = (PyObject*)Py_TYPE((PyObject*)self);
  free_memory(self);
  Py_DECREF(type);
}

static inline int append(PyObject** list, PyObject* item) {
  return !(*list || (*list = PyList_New(0))) || PyList_Append(*list, item);
}

// guard.c
#if FREE_THREADED
int prepare_guard(PyObject* guard);
int take_guard(void);
void drop_guard(void);
PyObject* suspend_guard(void);
void resume_guard(PyObject* held);
#else
static inline int prepare_guard(PyObject* guard) { return 0; }
static inline int take_guard(void) { return 0; }
static inline void drop_guard(void) {}
static inline PyObject* suspend_guard(void) { return NULL; }
static inline void resume_guard(PyObject* held) {}
#endif

// lifetimes.c
typedef struct Kept {  // Python objects that a native one keeps alive. It comes from `malloc`
  struct Kept* next;   // in the queue of those to drop
  PyObject *payload, *scope;
  struct Kept *older, *newer;  // in the ring of all
} Kept;
void keep(Kept* kept);
PyObject* kept_objects(PyObject* module, PyObject* unused);
void drop_later(void* kept);
void drop_queued_now(void);
extern _Thread_local int releasing_with_gil;
void release_with_gil(Object* object);
int begin_entering(void);
void end_entering(void);
void release(Object* object);
void lifetimes_after_fork(void);
PyObject* close_engine(PyObject* module, PyObject* unused);

// ties.c
typedef enum { UNMARKED, READ_ONLY, WRITABLE } Mark;
int tie(Object* object, PyObject* payload);
PyObject* tied_to(Object* object);
int set_mark(Object* tensor, Mark mark, uintptr_t low, uintptr_t high);
Mark mark_of(Object* tensor);
int lies_in_read_only_memory(uintptr_t address);
extern atomic_size_t read_only_count;
void ties_after_fork(void);

// handle.c
Object* object_of(PyObject* handle);
PyObject* new_handle(PyTypeObject* cls, Object* owned, PyObject* scope);
PyObject* new_exporter(PyObject* module, PyObject* args);
PyObject* wrap(Object* object, PyObject* scope);

// encode.c
typedef enum { FAILED = -1, BORROWED, OWNED } Encoded;
typedef struct Nesting Nesting;
typedef struct Callback {
  Kept kept;
  struct Callback* sibling;  // among those that were made for one call
  Object* function;
} Callback;
typedef struct {  // a torch tensor and the native one that was made of it. It owns both
  PyObject* value;
  Object* tensor;
  const Exchange* table;
} Imported;
enum { READ, UNKNOWN_USE, WRITTEN };  // as in values/access.py
typedef struct {  // what the arguments of one call share. End it with `finish_frame`
  PyObject* scope;
  const Nesting* nesting;
  Callback* callbacks;
  Imported* imported;
  Py_ssize_t imported_count;
  PyObject* producer;        // of the first tensor; None if that is one of ours
  PyObject* exported_early;  // tensors that `__dlpack__` gave before the stream was known
  PyObject* pending;         // a list, for native tensors that were made on a stream
  PyObject* join;            // to call when the function has returned
  PyObject* vouched;         // a list of the addresses of what has been declared as an input
  Allocator allocator;
  void* stream;
  int32_t device_type, device_index;
  char has_stream;
  char use;  // of the tensors being converted
  char has_contract;
  char torch_state;      // see torch.c
  char ours_came_first;  // an ffi.Tensor has been passed
  char may_own_last;     // a temporary may hold the last reference to an object of any type
} Frame;
typedef struct {  // what one argument holds for the length of its call
  int owned;      // a reference to the object in its cell
  PyObject* capsule;
  Tensor lent;
} Argument;
typedef struct {           // offsets, from frameworks/torch_layout.py
  uint64_t impl;           // in the Python object
  uint64_t keys, storage;  // in the TensorImpl
  uint64_t data, size;     // in the StorageImpl
  uint64_t lazy_keys;      // no offset: the keys that say that memory differs from the values
  // The rest is 0 where `admit` has to be asked about every tensor.
  uint64_t counter, version;  // in the TensorImpl; in the VersionCounter
  uint64_t wrapper_keys, autograd_key, usual_keys;
  _Bool (*requires_grad)(uint64_t impl);
  _Bool (*is_grad_enabled)(void);
  PyObject *find_thread_keys, *forward_ad;  // a function, and the dict of that module
} TorchLayout;
typedef struct {  // a rule of values/rules.py, unpacked. It owns `tuple`, which owns the rest
  PyTypeObject* type;
  PyObject *tuple, *function, *producer;
  const Exchange* table;
  Allocator allocator;
  const TorchLayout* layout;
  int kind, has_no_streams, is_torch, is_immutable;
} Rule;
// The one found last, since most calls pass several tensors of one class. Empty without a GIL.
extern Rule last_rule;
Encoded checked(int status);
Encoded made(Object* owned, Cell* cell);
Object* make_error(PyObject* exception);
int find_rule(PyObject* value, Rule* rule);
// The values that need no work: says whether this is one. The cell is borrowed.
static inline int encode_plain(PyObject* value, Cell* cell, Frame* frame) {
  PyTypeObject* type = Py_TYPE(value);
  if (type == &PyLong_Type) {
    int overflow;
    *cell = (Cell){.tag = TAG_INT, .integer = PyLong_AsLongLongAndOverflow(value, &overflow)};
    return !overflow;
  }
  if (type == &PyFloat_Type) {
    *cell = (Cell){.tag = TAG_FLOAT, .real = PyFloat_AsDouble(value)};
  } else if (type == &PyBool_Type || value == Py_None) {
    *cell = (Cell){.tag = value == Py_None ? TAG_NONE : TAG_BOOL, .integer = value == Py_True};
  } else {
    int may_be_handle = type != last_rule.type && type != &PyUnicode_Type;
    Object* object = may_be_handle && is_handle(value) ? ((Handle*)value)->object : NULL;
    if (!object || ((Handle*)value)->as_argument) return 0;
    *cell = (Cell){.tag = object->tag, .object = object};
    frame->ours_came_first |= object->tag == TAG_TENSOR;
  }
  return 1;
}
// A list, a tuple or a dict as the container that `factory` makes.
Encoded encode_items(PyObject* value, Object* factory, Cell* cell, Frame* frame);
Encoded encode_string(PyObject* string, Cell* cell);
Encoded encode_other(PyObject* value, Cell* cell, Frame* frame, Argument* room);
// A borrowed cell lives as long as `value`. A tensor may be lent from `room`, if there is one.
static inline Encoded encode(PyObject* value, Cell* cell, Frame* frame, Argument* room) {
  return encode_plain(value, cell, frame) ? BORROWED : encode_other(value, cell, frame, room);
}
int encode_owned(PyObject* value, Cell* cell, Frame* frame);

// decode.c
PyObject* decode(Cell* owned, PyObject* scope);
PyObject* decode_borrowed(const Cell* cell, PyObject* scope);
PyObject* raise_made(PyObject* exception);
PyObject* raise_native_error(void);
int call_regardless(PyObject* function, PyObject* first, PyObject* second);
void drop_native_error(void);

// tensor.c
int prepare_tensors(void);
PyObject* host_capsule_of(PyObject* producer);
Tensor* lendable_content(PyObject* capsule);
Object* import_managed(ManagedTensor* managed);
Object* import_capsule(PyObject* capsule, PyObject* producer);
int mark_tensor(Object* tensor, Mark mark);
ManagedTensor* export_managed(Object* tensor);
PyObject* export_capsule(Object* tensor, int versioned);
int is_imported(Object* tensor);
int is_read_only(Object* tensor);
// If this says no, it surely holds none.
int may_hold_read_only(const Cell* cell);
int search_for_read_only(const Cell* cells, Py_ssize_t count, const Frame* frame, int is_call);
static inline int refuse_read_only(const Cell* cells, Py_ssize_t count, const Frame* frame,
                                   int is_call) {
  return atomic_load_explicit(&read_only_count, memory_order_relaxed) &&
         search_for_read_only(cells, count, frame, is_call);
}

// torch.c
int is_plain_torch(PyObject* value, const Tensor* tensor, const TorchLayout* layout);
int admit_torch(PyObject* value, const Rule* rule, Frame* frame);
int note_write(PyObject* value);

// exchange.c
PyObject* stream_of(const Frame* frame);
PyObject* scope_for_results(const Frame* frame);
Encoded encode_tensor(PyObject* value, const Rule* rule, Cell* cell, Frame* frame, Argument* room);
int note_origin(Handle* value, Frame* frame);
int fork_stream(Frame* frame, int runs_kernels);
PyObject* tensor_from(PyObject* value, PyObject* scope);
PyObject* give_to_producer(Object* owned, const Exchange* table, int is_torch);
void detach_kept_tensors(Frame* frame);

// allocator.c
void install_default_allocator(void);

// checks.c
enum { EACH_ITEM = -1, EACH_KEY = -2, EACH_VALUE = -3, NO_MORE = -4, THE_RESULT = -5 };
enum { TAG_REFUSED = -1 };  // in the cell of an argument that could not be converted as it is
typedef struct Check {      // a `Check` of checks.py, unpacked. A list of them ends with NO_MORE
  Py_ssize_t position;      // of an argument or a tuple's item, or one of the above
  uint64_t lowest, span;    // of the integers that pass as they are
  uint64_t gaps;  // a bit for each of those, from `lowest` on, that is no entry of its enum
  int refuses_none, has_width, is_enum;
  struct Check* parts;  // null if it has none
  PyObject* fit;        // judges an argument that did not plainly pass
} Check;
int unpack_checks(PyObject* rows, PyObject* fits, Check** checks);
void free_checks(Check* checks);
int parts_pass(const Check* parts, Object* container);
static inline int passes(const Check* check, const Cell* cell) {
  if (cell->tag == TAG_INT) {
    uint64_t offset = (uint64_t)cell->integer - check->lowest;
    return offset <= check->span && !(check->gaps >> (offset & 63) & 1);
  }
  if (cell->tag == TAG_NONE) return !check->refuses_none;
  if (check->is_enum) return 0;
  if (cell->tag == TAG_BIG_INT) return !check->has_width;
  if (cell->tag < TAG_FIRST_OBJECT) return cell->tag != TAG_REFUSED;
  return !check->parts || parts_pass(check->parts, cell->object);
}

// contract.c
typedef struct Slot Slot;
typedef struct {      // what objects/contracts/tables.py gives
  const Slot* slots;  // one for each native parameter, and then for each result
  const int64_t* pool;
  Py_ssize_t count, result_count;
  int gives_outputs;
  PyObject* judge_result;  // takes a result that did not plainly pass, and the arguments
  PyObject* finish;        // as in `Parameters`
} Contract;
enum { MOST_NAMED = 64, MOST_TENSORS = 128 };
typedef struct {
  const Slot* slot;
  const Tensor* tensor;
} Seen;
typedef struct {  // one call's tensors, and what the contract's names stand for in it
  const Contract* contract;
  const Cell* cells;
  uint64_t known;                 // a bit for each of the lengths
  const Tensor *leader, *placed;  // the first with leading dimensions; the first on the main device
  int32_t leading_rank, count;
  uint64_t allocated;   // a bit for each argument that this call has made, and owns
  uint64_t to_convert;  // the same for those that are not yet of the caller's kind
  int64_t lengths[MOST_NAMED];
  Seen seen[MOST_TENSORS];
} Match;
int unpack_contract(PyObject* tuple, Contract* contract);
void start_match(Match* match, const Contract* contract, PyObject* const* bound, PyObject** args);
int use_of(const Match* match, Py_ssize_t position);
int keep_contract(Match* match, PyObject** args, Cell* cells, Argument* kept, uint64_t lendable,
                  Frame* frame);
int result_passes(Match* match, const Cell* result);
PyObject* finish_match(Match* match, PyObject* value, int has_passed, PyObject** args);
void drop_outputs(Match* match, PyObject** args);

// overlap.c
int is_packed(const Tensor* tensor);
int is_same_view(const Tensor* first, const Tensor* second);
int may_overlap(const Tensor* first, const Tensor* second);
int may_overlap_itself(const Tensor* tensor);

// rearranged.c
PyObject* new_rearranging(PyObject* module, PyObject* function);

// call.c
void drop_frame_contents(Frame* frame);
static inline void finish_frame(Frame* frame) {
  if (frame->producer || frame->callbacks || frame->vouched) drop_frame_contents(frame);
}
PyObject* call(PyObject* function, PyObject* const* args, Py_ssize_t count, PyObject* scope,
               int keep_gil);
PyObject* call_checked(PyObject* function, PyObject* const* args, Py_ssize_t count,
                       const Check* checks);
// Gives null with no error set for a call that Python has to judge.
PyObject* call_under_contract(PyObject* function, PyObject* const* bound, const Check* checks,
                              const Contract* contract);
PyObject* call_with_tuple(PyObject* function, PyObject* args);

// callback.c
Object* make_function(PyObject* target, Frame* frame);

// shortcuts.c, containers.c, changes.c and bound.c
// A shortcut gives null, with no error set, for a case that it leaves to the Python function.
typedef struct {
  PyObject* const* args;
  Py_ssize_t count;
  PyObject *keywords, *context;  // a tuple of names or null; the tuple that `sped_up` was given
} Request;
typedef PyObject* (*Shortcut)(const Request* request);
typedef struct {
  const char* name;
  Shortcut function;
} NamedShortcut;
extern const NamedShortcut CONTAINER_SHORTCUTS[], CHANGE_SHORTCUTS[];
// The native object of the first of exactly so many positional arguments, or null.
static inline Object* receiver(const Request* request, Py_ssize_t count) {
  int fits = request->count == count && !request->keywords && is_handle(request->args[0]);
  return fits ? ((Handle*)request->args[0])->object : NULL;
}
static inline Cell cell_of(Object* object) { return (Cell){.tag = object->tag, .object = object}; }
static inline int is_sequence(int32_t tag) { return tag == TAG_ARRAY || tag == TAG_LIST; }
static inline int is_mapping(int32_t tag) { return tag == TAG_MAP || tag == TAG_DICT; }
static inline int is_text(const Cell* cell, Span* text) {
  if (cell->tag == TAG_STR) *text = *BODY(Span, cell->object);
  if (cell->tag == TAG_SMALL_STR) *text = (Span){cell->text, cell->length};
  return cell->tag == TAG_STR || cell->tag == TAG_SMALL_STR;
}
static inline int has_library(void) {
  return atomic_load_explicit(&is_connected, memory_order_acquire);
}
static inline void release_cell(const Cell* cell) {
  if (cell->tag == TAG_STR || cell->tag == TAG_BYTES) {
    native.release(cell->object);  // which runs no destructor of note
  } else if (cell->tag >= TAG_FIRST_OBJECT) {
    release(cell->object);
  }
}
enum { KEYS, VALUES, ADVANCE };  // the commands of a mapping's cursor
Cell* column_of(Object* mapping, int which, Py_ssize_t* count);
void release_column(Cell* cells, Py_ssize_t count);
int position_in(Object* sequence, PyObject* index, int64_t* position);
int encode_key(PyObject* key, Cell* cell);
int find_item(Object* mapping, const Cell* key, Cell* value);
PyObject* set_field(const Request* request);  // in field.c
Shortcut shortcut_named(const char* name);
PyObject* new_shortcut(PyObject* module, PyObject* args);
