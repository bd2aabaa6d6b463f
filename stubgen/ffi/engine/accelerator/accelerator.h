// The optional accelerator: the hot cases of stubgen.ffi in C. All else goes to the Python
// converters. It links to no TVM library; `configure` hands it the addresses that it needs.
#pragma once
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdint.h>
#include <structmember.h>

enum {
  TAG_NONE = 0,
  TAG_INT = 1,
  TAG_BOOL = 2,
  TAG_FLOAT = 3,
  TAG_SMALL_STR = 11,
  TAG_FIRST_OBJECT = 64,
  TAG_STR = 65,
  TAG_FUNCTION = 68,
  TAG_TENSOR = 70,
};

typedef struct {
  uint64_t counts;  // strong references in the low half
  int32_t tag;
  uint32_t padding;
  void* deleter;
} Object;

typedef struct {
  int32_t tag;
  uint32_t length;
  union {
    int64_t integer;
    double real;
    Object* object;
    void* pointer;
    char text[8];
  };
} Cell;

typedef struct {
  const char* data;
  size_t size;
} Span;

typedef int (*SafeCall)(void* self, const Cell* args, int32_t count, Cell* result);

// What follows an object's header.
#define BODY(type, object) ((type*)((object) + 1))

typedef struct {
  int (*release)(Object*);
  int (*make_string)(const Span*, Cell*);
  int (*make_function)(void*, SafeCall, void (*)(void*), Object**);
  int (*make_tensor)(void*, int32_t, int32_t, Object**);
  void (*take_error)(Object**);
  void (*set_error)(const char* kind, const char* message);
  Object* make_array;
} Native;

// The Python functions of the same names.
typedef struct {
  PyObject *encoders, *encode_tensor, *encode_callable, *new_frame, *decode;
  PyObject *take_raised, *set_raised, *run_callback;
} Hooks;

typedef struct {
  PyObject_HEAD
  Object* object;  // null until it is initialised
  PyObject* scope;
  PyObject* weak_references;
} Handle;

extern Native native;
extern Hooks hooks;
extern PyTypeObject HandleType, WrapperType, GetterType, BoundType;

static inline void retain(Object* object) {
  __atomic_fetch_add(&object->counts, 1, __ATOMIC_RELAXED);
}

// handle.c
void release(Object* object);
Object* object_of(Handle* handle);
PyObject* wrap(Object* object, PyObject* scope);

// convert.c
typedef enum { FAILED = -1, BORROWED, OWNED, NOT_PLAIN } Encoded;
int prepare_conversions(void);
Encoded encode(PyObject* value, Cell* cell, PyObject* scope, PyObject** frame);
PyObject* decode(Cell* owned, PyObject* scope);
PyObject* raise_native_error(void);

// call.c
PyObject* call_function(Handle* function, PyObject* const* args, Py_ssize_t count);

// callback.c
Object* make_function(PyObject* target, PyObject* scope);
