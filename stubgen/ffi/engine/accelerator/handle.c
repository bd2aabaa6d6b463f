// Owned references, and the factory that makes them.
#include "accelerator.h"

static PyObject* raise_about(PyObject* kind, const char* format, PyObject* value) {
  PyObject* name = PyType_GetName(Py_TYPE(value));
  if (name) PyErr_Format(kind, format, name);
  Py_XDECREF(name);
  return NULL;
}

Object* object_of(PyObject* value) {
  if (!is_handle(value)) {
    PyErr_Format(PyExc_TypeError, "%R is no native object", value);
    return NULL;
  }
  if (!((Handle*)value)->object) {
    raise_about(PyExc_AttributeError, "this %U holds no native object; construct it before use",
                value);
  }
  return ((Handle*)value)->object;
}

static void handle_dealloc(Handle* self) {
  if (self->weak_references) PyObject_ClearWeakRefs((PyObject*)self);
  if (self->object) release(self->object);
  Py_XDECREF(self->scope);
  Py_XDECREF(self->watcher);
  Py_XDECREF(self->mirror);
  Py_XDECREF(self->as_argument);
  free_instance(self, PyType_GetSlot(Py_TYPE((PyObject*)self), Py_tp_free));
}

// Only so that a subclass can call `super().__del__()`.
static void handle_finalize(PyObject* self) {}

static PyObject* handle_address(PyObject* self, void* unused) {
  Object* object = object_of(self);
  return object ? PyLong_FromVoidPtr(object) : NULL;
}

static PyObject* handle_cell(PyObject* self, void* unused) {
  Object* object = object_of(self);
  if (!object) return NULL;
  Cell cell = {.tag = object->tag, .object = object};
  return PyBytes_FromStringAndSize((const char*)&cell, sizeof cell);
}

static PyObject* handle_is_constructed(PyObject* self, void* unused) {
  return PyBool_FromLong(((Handle*)self)->object != NULL);
}

static PyObject* handle_share(Handle* self, PyObject* other) {
  Object* object = object_of(other);
  if (!object) return NULL;
  int is_new;
  BEGIN_ALONE_WITH((PyObject*)self);
  if ((is_new = !self->object)) {
    retain(object);
    self->scope = Py_NewRef(((Handle*)other)->scope);
    self->as_argument = Py_XNewRef(((Handle*)other)->as_argument);
    atomic_thread_fence(memory_order_release);  // whoever sees the object goes on to the scope
    self->object = object;
  }
  END_ALONE();
  if (is_new) Py_RETURN_NONE;
  return raise_about(PyExc_TypeError, "this %U is initialised already; make a new one",
                     (PyObject*)self);
}

static PyMemberDef handle_members[] = {
    {"_scope_", T_OBJECT_EX, offsetof(Handle, scope), READONLY},
    {"_lendable_", T_ULONGLONG, offsetof(Handle, lendable)},
    {"_watcher_", T_OBJECT_EX, offsetof(Handle, watcher)},
    {"_mirror_", T_OBJECT_EX, offsetof(Handle, mirror)},
    {"_as_argument_", T_OBJECT_EX, offsetof(Handle, as_argument)},
    {"__weaklistoffset__", T_PYSSIZET, offsetof(Handle, weak_references), READONLY},
    {0},
};
static PyGetSetDef handle_getset[] = {
    {"_is_constructed_", handle_is_constructed},
    {"_handle_", handle_address},
    {"_cell_", handle_cell},
    {0},
};
static PyMethodDef handle_methods[] = {{"_share_", (PyCFunction)handle_share, METH_O}, {0}};
static PyType_Slot handle_slots[] = {
    {Py_tp_dealloc, handle_dealloc}, {Py_tp_finalize, handle_finalize},
    {Py_tp_getset, handle_getset},   {Py_tp_members, handle_members},
    {Py_tp_methods, handle_methods}, {0},
};
PyType_Spec handle_spec = {
    .name = "Handle",
    .basicsize = sizeof(Handle),
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
    .slots = handle_slots,
};

static PyObject* callable_call(PyObject* self, PyObject* args, PyObject* keywords) {
  if (keywords && PyDict_Size(keywords)) {
    return raise_about(PyExc_TypeError, "a %U takes no keyword arguments; pass them by position",
                       self);
  }
  return call_with_tuple(self, args);
}

static PyType_Slot callable_slots[] = {
    {Py_tp_call, callable_call}, {Py_tp_dealloc, handle_dealloc}, {0}};
PyType_Spec callable_spec = {
    .name = "_CallableHandle",
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
    .slots = callable_slots,
};

// Wrapper(cls, scope, off_host)(handle) makes an instance of cls that takes over the reference.
typedef struct {
  PyObject_HEAD PyObject *cls, *scope;
  PyObject* off_host;     // null, or the wrapper for tensors that are not on the CPU
  const Exchange* table;  // if this is set instead, it makes a framework's own tensors
  int is_torch;
} Wrapper;

PyObject* new_handle(PyTypeObject* cls, Object* object, PyObject* scope) {
  Handle* handle = (Handle*)PyType_GenericAlloc(cls, 0);
  if (!handle) {
    release(object);
    return NULL;
  }
  handle->object = object;
  handle->scope = Py_NewRef(scope);
  return (PyObject*)handle;
}

static PyObject* instantiate(Wrapper* wrapper, Object* object) {
  if (wrapper->table) return give_to_producer(object, wrapper->table, wrapper->is_torch);
  if (wrapper->off_host && BODY(Tensor, object)->device_type != DEVICE_CPU) {
    return PyObject_CallFunction(wrapper->off_host, "n", (Py_ssize_t)object);
  }
  return new_handle((PyTypeObject*)wrapper->cls, object, wrapper->scope);
}

// The Python value of an owned object.
PyObject* wrap(Object* object, PyObject* scope) {
  PyObject* tag = PyLong_FromLong(object->tag);
  PyObject* wrapper = tag ? look_up(scope, tag) : NULL;
  Py_XDECREF(tag);
  if (!wrapper) {
    release(object);
    return NULL;
  }
  PyObject* result = Py_IS_TYPE(wrapper, WrapperType)
                         ? instantiate((Wrapper*)wrapper, object)
                         : PyObject_CallFunction(wrapper, "n", (Py_ssize_t)object);
  Py_DECREF(wrapper);
  return result;
}

static PyObject* wrapper_new(PyTypeObject* type, PyObject* args, PyObject* keywords) {
  PyObject *cls, *scope, *off_host;
  if (!PyArg_ParseTuple(args, "O!O!O", &PyType_Type, &cls, &PyDict_Type, &scope, &off_host)) {
    return NULL;
  }
  if (!PyType_IsSubtype((PyTypeObject*)cls, HandleType)) {
    return PyErr_Format(PyExc_TypeError, "%R does not derive from ObjectRef", cls);
  }
  Wrapper* self = (Wrapper*)PyType_GenericAlloc(type, 0);
  if (!self) return NULL;
  self->cls = Py_NewRef(cls);
  self->scope = Py_NewRef(scope);
  self->off_host = off_host == Py_None ? NULL : Py_NewRef(off_host);
  return (PyObject*)self;
}

PyObject* new_exporter(PyObject* module, PyObject* args) {
  Py_ssize_t address;
  int is_torch;
  if (!PyArg_ParseTuple(args, "np", &address, &is_torch)) return NULL;
  const Exchange* table = (const Exchange*)address;
  if (!table || !table->adopt) Py_RETURN_NONE;
  Wrapper* self = (Wrapper*)PyType_GenericAlloc(WrapperType, 0);
  if (!self) return NULL;
  self->table = table;
  self->is_torch = is_torch;
  return (PyObject*)self;
}

static PyObject* wrapper_call(Wrapper* self, PyObject* args, PyObject* keywords) {
  Py_ssize_t address;
  return PyArg_ParseTuple(args, "n", &address) ? instantiate(self, (Object*)address) : NULL;
}

static int wrapper_traverse(Wrapper* self, visitproc visit, void* arg) {
  Py_VISIT(self->cls);
  Py_VISIT(self->scope);
  Py_VISIT(self->off_host);
  return 0;
}

static void wrapper_dealloc(Wrapper* self) {
  PyObject_GC_UnTrack(self);
  Py_XDECREF(self->cls);
  Py_XDECREF(self->off_host);
  Py_XDECREF(self->scope);
  free_instance(self, PyObject_GC_Del);
}

static PyType_Slot wrapper_slots[] = {
    {Py_tp_new, wrapper_new},
    {Py_tp_call, wrapper_call},
    {Py_tp_traverse, wrapper_traverse},
    {Py_tp_dealloc, wrapper_dealloc},
    {0},
};
PyType_Spec wrapper_spec = {
    .name = "Wrapper",
    .basicsize = sizeof(Wrapper),
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC,
    .slots = wrapper_slots,
};
