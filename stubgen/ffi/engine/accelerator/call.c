// Calling native functions, and the callable that stands for a generated wrapper.
#include "accelerator.h"

enum { STACK_ARGS = 8 };

static inline PyObject* call_with(Handle* function, PyObject* const* args, Py_ssize_t count,
                                  Cell* cells, char* owned) {
  PyObject *frame = NULL, *value = NULL;
  Py_ssize_t done = 0;
  for (; done < count; done++) {
    Encoded outcome = encode(args[done], &cells[done], function->scope, &frame);
    if (outcome == FAILED) break;
    owned[done] = outcome == OWNED;
  }
  if (done == count) {
    Cell result = {0};
    int failed;
    Py_BEGIN_ALLOW_THREADS
    failed = (*BODY(SafeCall, function->object))(function->object, cells, count, &result);
    Py_END_ALLOW_THREADS
    value = failed ? raise_native_error() : decode(&result, function->scope);
  }
  // The caller still holds what these were made of, so no destructor of note runs here.
  while (done--) {
    if (owned[done]) native.release(cells[done].object);
  }
  Py_XDECREF(frame);
  return value;
}

PyObject* call_function(Handle* function, PyObject* const* args, Py_ssize_t count) {
  if (!object_of(function)) return NULL;
  if (function->object->tag != TAG_FUNCTION) {
    return PyErr_Format(PyExc_TypeError, "a %s is not callable", Py_TYPE(function)->tp_name);
  }
  if (count <= STACK_ARGS) {
    Cell cells[STACK_ARGS];
    char owned[STACK_ARGS];
    return call_with(function, args, count, cells, owned);
  }
  Cell* cells = count <= INT32_MAX ? PyMem_Malloc(count * (sizeof(Cell) + 1)) : NULL;
  if (!cells) return PyErr_NoMemory();
  PyObject* value = call_with(function, args, count, cells, (char*)(cells + count));
  PyMem_Free(cells);
  return value;
}

// Bound(resolve, fallback, fewest, most) calls what `resolve` finds when it is given that many
// positional arguments. Keywords, defaults and mistakes go to `fallback`.
typedef struct {
  PyObject_HEAD
  vectorcallfunc vectorcall;
  Handle* function;
  Py_ssize_t fewest, most;
  PyObject *resolve, *fallback, *attributes, *weak_references;
} Bound;

static PyObject* bound_call(Bound* self, PyObject* const* args, size_t flags, PyObject* keywords) {
  Py_ssize_t count = PyVectorcall_NARGS(flags);
  if (keywords || count < self->fewest || count > self->most) {
    return PyObject_Vectorcall(self->fallback, args, flags, keywords);
  }
  if (!self->function) {
    PyObject* found = PyObject_CallNoArgs(self->resolve);
    if (!found) return NULL;
    if (self->function) {  // another thread was quicker
      Py_DECREF(found);
    } else {
      self->function = (Handle*)found;
    }
  }
  return call_function(self->function, args, count);
}

static PyObject* bound_new(PyTypeObject* type, PyObject* args, PyObject* keywords) {
  PyObject *resolve, *fallback;
  Py_ssize_t fewest, most;
  if (!PyArg_ParseTuple(args, "OOnn", &resolve, &fallback, &fewest, &most)) return NULL;
  Bound* self = (Bound*)type->tp_alloc(type, 0);
  if (!self) return NULL;
  self->vectorcall = (vectorcallfunc)bound_call;
  self->fewest = fewest;
  self->most = most;
  self->resolve = Py_NewRef(resolve);
  self->fallback = Py_NewRef(fallback);
  return (PyObject*)self;
}

static int bound_traverse(Bound* self, visitproc visit, void* arg) {
  Py_VISIT(self->function);
  Py_VISIT(self->resolve);
  Py_VISIT(self->fallback);
  Py_VISIT(self->attributes);
  return 0;
}

static void bound_dealloc(Bound* self) {
  PyObject_GC_UnTrack(self);
  if (self->weak_references) PyObject_ClearWeakRefs((PyObject*)self);
  Py_XDECREF(self->function);
  Py_DECREF(self->resolve);
  Py_DECREF(self->fallback);
  Py_XDECREF(self->attributes);
  Py_TYPE(self)->tp_free(self);
}

static PyObject* bound_get(PyObject* self, PyObject* instance, PyObject* owner) {
  return instance && instance != Py_None ? PyMethod_New(self, instance) : Py_NewRef(self);
}

static PyObject* bound_repr(Bound* self) { return PyObject_Repr(self->fallback); }

// Pickled by name, as a function is.
static PyObject* bound_reduce(PyObject* self, PyObject* unused) {
  return PyObject_GetAttrString(self, "__qualname__");
}

PyTypeObject BoundType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "stubgen.ffi.engine._accelerator.Bound",
    .tp_basicsize = sizeof(Bound),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_HAVE_VECTORCALL |
                Py_TPFLAGS_METHOD_DESCRIPTOR,
    .tp_new = bound_new,
    .tp_call = PyVectorcall_Call,
    .tp_vectorcall_offset = offsetof(Bound, vectorcall),
    .tp_dictoffset = offsetof(Bound, attributes),
    .tp_weaklistoffset = offsetof(Bound, weak_references),
    .tp_traverse = (traverseproc)bound_traverse,
    .tp_dealloc = (destructor)bound_dealloc,
    .tp_descr_get = bound_get,
    .tp_repr = (reprfunc)bound_repr,
    .tp_getset = (PyGetSetDef[]){{"__dict__", PyObject_GenericGetDict}, {NULL}},
    .tp_methods = (PyMethodDef[]){{"__reduce__", bound_reduce, METH_NOARGS}, {NULL}},
};
