// The accelerated engine. It does what the ctypes engine in ../reference does, in C.
// It links to no TVM library: `connect` in module.c is handed all that it needs.
#pragma once
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <structmember.h>

#include "abi.h"

enum { INTERFACE = 2 };  // raised when accelerated.py and this extension no longer fit each other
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
  Object *make_array, *make_map;
} Native;

// Python objects, by the names in accelerated.py.
typedef struct {
  PyObject *rules, *too_deep, *data_type, *device, *decode_borrowed, *take_raised, *new_error;
  PyObject *unusable_capsule, *view_of;
} Hooks;

typedef struct {
  PyObject_HEAD
  Object* object;  // null until it is initialised
  PyObject* scope;
  PyObject* weak_references;
} Handle;

extern Native native;
extern Hooks hooks;
extern PyTypeObject *HandleType, *WrapperType;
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

// lifetimes.c
typedef struct Kept {  // Python objects that a native one keeps alive. It comes from `malloc`
  struct Kept* next;
  PyObject *payload, *scope;
} Kept;
void drop_later(void* kept);
void enter_native(void);
void leave_native(void);
int enter_callback(void);
void leave_callback(void);
void release(Object* object);
void lifetimes_after_fork(void);
PyObject* close_engine(PyObject* module, PyObject* unused);
PyObject* is_busy(PyObject* module, PyObject* unused);

// ties.c
typedef enum { UNMARKED, READ_ONLY, WRITABLE } Mark;
int tie(Object* object, PyObject* payload);
PyObject* tied(Object* object);
int set_mark(Object* tensor, Mark mark, uintptr_t low, uintptr_t high);
Mark mark_of(Object* tensor);
int lies_in_read_only_memory(uintptr_t address);
void ties_after_fork(void);

// handle.c
Object* object_of(PyObject* handle);
PyObject* new_handle(PyTypeObject* cls, Object* owned, PyObject* scope);
PyObject* wrap(Object* object, PyObject* scope);

// encode.c
typedef enum { FAILED = -1, BORROWED, OWNED } Encoded;
typedef struct Nesting Nesting;
typedef struct {  // what the arguments of one call share
  PyObject* scope;
  const Nesting* nesting;
  int may_own_last;  // a temporary may hold the last reference to an object of any type
} Frame;
int prepare_encoding(void);
Encoded checked(int status);
Object* make_error(PyObject* exception);
Encoded encode(PyObject* value, Cell* cell, Frame* frame);
int encode_owned(PyObject* value, Cell* cell, Frame* frame);

// decode.c
PyObject* decode(Cell* owned, PyObject* scope);
PyObject* decode_borrowed(const Cell* cell, PyObject* scope);
PyObject* raise_made(PyObject* exception);
PyObject* raise_native_error(void);

// tensor.c
int prepare_tensors(void);
Object* import_tensor(PyObject* producer);
PyObject* export_capsule(Object* tensor, int versioned);
int is_read_only(Object* tensor);

// call.c
PyObject* call(PyObject* function, PyObject* const* args, Py_ssize_t count, PyObject* scope,
               int keep_gil);
PyObject* call_with_tuple(PyObject* function, PyObject* args, PyObject* scope, int keep_gil);

// callback.c
Object* make_function(PyObject* target, Frame* frame);
