// What differs between compilers, and between the full, limited and free-threaded APIs of Python.
// The code is C11. MSVC needs /std:c11 and /experimental:c11atomics.
#pragma once
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <structmember.h>
#ifndef _WIN32  // all headers come before the pragma below, or their names would be hidden too
#include <pthread.h>
#include <unistd.h>
#endif

#if defined(Py_LIMITED_API) && (Py_LIMITED_API < 0x030C0000 || defined(Py_GIL_DISABLED))
#error "the limited API needs Python 3.12 or later with a GIL; build without Py_LIMITED_API"
#endif

#ifdef _MSC_VER
#define ALWAYS_INLINE __forceinline
#define NEVER_INLINE __declspec(noinline)
#else
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))
#endif

#if defined(__GNUC__) && !defined(_WIN32)
#pragma GCC visibility push(hidden)  // a process may hold several copies of these names
#endif

#ifdef Py_LIMITED_API
#define LIST_ITEM PyList_GetItem
#define TUPLE_ITEM PyTuple_GetItem
#else
#define LIST_ITEM PyList_GET_ITEM
#define TUPLE_ITEM PyTuple_GET_ITEM
#endif

// `PyVectorcall_NARGS`, which is a function in the limited API.
#define ARGUMENT_COUNT(flags) ((Py_ssize_t)((flags) & ~PY_VECTORCALL_ARGUMENTS_OFFSET))

// Between these two, no other thread is between them for the same object, unless Python code runs.
#ifdef Py_GIL_DISABLED
#define FREE_THREADED 1
#define BEGIN_ALONE_WITH Py_BEGIN_CRITICAL_SECTION
#define END_ALONE Py_END_CRITICAL_SECTION
#else
#define FREE_THREADED 0
#define BEGIN_ALONE_WITH(object) {
#define END_ALONE() }
#endif

// At exit Python ends a daemon thread that asks for the GIL, by unwinding its stack. That aborts
// the process in some C++ frames. Between these two, the thread stops for good instead.
#ifdef _WIN32  // where nothing is unwound
#define BEGIN_NO_UNWINDING() {
#define END_NO_UNWINDING() }
#else
static inline void stop_for_good(void* unused) {
  for (;;) pause();
}
#define BEGIN_NO_UNWINDING() pthread_cleanup_push(stop_for_good, NULL)
#define END_NO_UNWINDING() pthread_cleanup_pop(0)
#endif

// A new reference to an item of a dict that has `__missing__`.
static inline PyObject* look_up(PyObject* table, PyObject* key) {
#if FREE_THREADED
  PyObject* found;
  if (PyDict_GetItemRef(table, key, &found)) return found;
#else
  PyObject* found = PyDict_GetItemWithError(table, key);
  if (found) return Py_NewRef(found);
  if (PyErr_Occurred()) return NULL;
#endif
  return PyObject_GetItem(table, key);
}

// A new reference to what a class has under a name, or null, perhaps with an error set.
static inline PyObject* class_member(PyTypeObject* type, PyObject* name) {
#if FREE_THREADED || defined(Py_LIMITED_API)
  return PyObject_GetAttr((PyObject*)type, name);
#else
  return Py_XNewRef(_PyType_Lookup(type, name));
#endif
}
