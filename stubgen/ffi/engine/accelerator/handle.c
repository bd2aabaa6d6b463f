// Owned references, the factory that wraps them, and reading their fields.
#include "accelerator.h"

void release(Object* object) {
  uint64_t counts = __atomic_load_n(&object->counts, __ATOMIC_RELAXED);
  while ((uint32_t)counts > 1) {
    if (__atomic_compare_exchange_n(&object->counts, &counts, counts - 1, 1, __ATOMIC_RELEASE,
                                    __ATOMIC_RELAXED)) {
      return;
    }
  }
  // The destructor may wait for a thread that needs the GIL.
  Py_BEGIN_ALLOW_THREADS
  native.release(object);
  Py_END_ALLOW_THREADS
}

Object* object_of(Handle* handle) {
  if (!handle->object) {
    PyErr_Format(PyExc_AttributeError, "this %s holds no native object; construct it before use",
                 Py_TYPE(handle)->tp_name);
  }
  return handle->object;
}

static void handle_dealloc(Handle* self) {
  if (self->weak_references) PyObject_ClearWeakRefs((PyObject*)self);
  if (self->object) release(self->object);
  Py_XDECREF(self->scope);
  Py_TYPE(self)->tp_free(self);
}

static PyObject* handle_address(Handle* self, void* unused) {
  return object_of(self) ? PyLong_FromVoidPtr(self->object) : NULL;
}

static PyObject* handle_cell(Handle* self, void* unused) {
  if (!object_of(self)) return NULL;
  Cell cell = {.tag = self->object->tag, .object = self->object};
  return PyBytes_FromStringAndSize((const char*)&cell, sizeof cell);
}

static PyObject* handle_share(Handle* self, PyObject* value) {
  if (!PyObject_TypeCheck(value, &HandleType)) {
    return PyErr_Format(PyExc_TypeError, "%R is no native object", value);
  }
  if (self->object) {
    return PyErr_Format(PyExc_TypeError, "this %s is initialised already; make a new one",
                        Py_TYPE(self)->tp_name);
  }
  Handle* other = (Handle*)value;
  if (!object_of(other)) return NULL;
  retain(self->object = other->object);
  self->scope = Py_NewRef(other->scope);
  Py_RETURN_NONE;
}

PyTypeObject HandleType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "stubgen.ffi.engine._accelerator.Handle",
    .tp_basicsize = sizeof(Handle),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
    .tp_new = PyType_GenericNew,
    .tp_dealloc = (destructor)handle_dealloc,
    .tp_weaklistoffset = offsetof(Handle, weak_references),
    .tp_getset = (PyGetSetDef[]){{"_handle_", (getter)handle_address},
                                 {"_cell_", (getter)handle_cell},
                                 {NULL}},
    .tp_members = (PyMemberDef[]){{"_scope_", T_OBJECT_EX, offsetof(Handle, scope), READONLY},
                                  {NULL}},
    .tp_methods = (PyMethodDef[]){{"_share_", (PyCFunction)handle_share, METH_O},
                                  {"_call_", (PyCFunction)(void*)call_function, METH_FASTCALL},
                                  {NULL}},
};

// Wrapper(cls, scope)(handle) makes an instance of cls that takes over the reference.
typedef struct {
  PyObject_HEAD
  PyTypeObject* cls;
  PyObject* scope;
} Wrapper;

static PyObject* instantiate(Wrapper* wrapper, Object* object) {
  PyObject* scope = Py_NewRef(wrapper->scope);  // allocating can run code that drops `wrapper`
  Handle* handle = (Handle*)wrapper->cls->tp_alloc(wrapper->cls, 0);
  if (!handle) {
    Py_DECREF(scope);
    release(object);
    return NULL;
  }
  handle->object = object;
  handle->scope = scope;
  return (PyObject*)handle;
}

PyObject* wrap(Object* object, PyObject* scope) {
  PyObject* tag = PyLong_FromLong(object->tag);
  PyObject* wrapper = tag && PyDict_Check(scope) ? Py_XNewRef(PyDict_GetItem(scope, tag)) : NULL;
  if (tag && !wrapper) wrapper = PyObject_GetItem(scope, tag);
  Py_XDECREF(tag);
  if (!wrapper) {
    release(object);
    return NULL;
  }
  PyObject* result = Py_IS_TYPE(wrapper, &WrapperType)
                         ? instantiate((Wrapper*)wrapper, object)
                         : PyObject_CallFunction(wrapper, "n", (Py_ssize_t)object);
  Py_DECREF(wrapper);
  return result;
}

static PyObject* wrapper_new(PyTypeObject* type, PyObject* args, PyObject* keywords) {
  PyTypeObject* cls;
  PyObject* scope;
  if (!PyArg_ParseTuple(args, "O!O", &PyType_Type, &cls, &scope)) return NULL;
  if (!PyType_IsSubtype(cls, &HandleType)) {
    return PyErr_Format(PyExc_TypeError, "%s does not derive from ObjectRef", cls->tp_name);
  }
  Wrapper* self = (Wrapper*)type->tp_alloc(type, 0);
  if (!self) return NULL;
  self->cls = (PyTypeObject*)Py_NewRef(cls);
  self->scope = Py_NewRef(scope);
  return (PyObject*)self;
}

static PyObject* wrapper_call(Wrapper* self, PyObject* args, PyObject* keywords) {
  Py_ssize_t address;
  return PyArg_ParseTuple(args, "n", &address) ? instantiate(self, (Object*)address) : NULL;
}

static void wrapper_dealloc(Wrapper* self) {
  Py_DECREF(self->cls);
  Py_DECREF(self->scope);
  Py_TYPE(self)->tp_free(self);
}

PyTypeObject WrapperType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "stubgen.ffi.engine._accelerator.Wrapper",
    .tp_basicsize = sizeof(Wrapper),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = wrapper_new,
    .tp_call = (ternaryfunc)wrapper_call,
    .tp_dealloc = (destructor)wrapper_dealloc,
};

// Getter(owner, getter, offset, field) reads through the ABI's getter; `field` does the rest.
typedef struct {
  PyObject_HEAD
  PyTypeObject* owner;
  int (*get)(void* field, Cell* result);
  Py_ssize_t offset;
  PyObject* field;
} Getter;

static PyObject* getter_new(PyTypeObject* type, PyObject* args, PyObject* keywords) {
  PyObject *owner, *field;
  Py_ssize_t get, offset;
  if (!PyArg_ParseTuple(args, "O!nnO", &PyType_Type, &owner, &get, &offset, &field)) return NULL;
  Getter* self = (Getter*)type->tp_alloc(type, 0);
  if (!self) return NULL;
  self->owner = (PyTypeObject*)Py_NewRef(owner);
  self->get = (int (*)(void*, Cell*))get;
  self->offset = offset;
  self->field = Py_NewRef(field);
  return (PyObject*)self;
}

static PyObject* getter_get(Getter* self, PyObject* instance, PyObject* owner) {
  if (!instance) return Py_NewRef(self);
  if (!PyObject_TypeCheck(instance, self->owner)) {
    return PyObject_CallMethod(self->field, "__get__", "(O)", instance);
  }
  Handle* handle = (Handle*)instance;
  if (!object_of(handle)) return NULL;
  Cell value = {0};
  if (self->get((char*)handle->object + self->offset, &value)) return raise_native_error();
  return decode(&value, handle->scope);
}

static int getter_set(Getter* self, PyObject* instance, PyObject* value) {
  if (!value) {
    PyErr_SetString(PyExc_AttributeError, "a native field cannot be deleted");
    return -1;
  }
  PyObject* done = PyObject_CallMethod(self->field, "__set__", "OO", instance, value);
  Py_XDECREF(done);
  return done ? 0 : -1;
}

static void getter_dealloc(Getter* self) {
  Py_DECREF(self->owner);
  Py_DECREF(self->field);
  Py_TYPE(self)->tp_free(self);
}

PyTypeObject GetterType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "stubgen.ffi.engine._accelerator.Getter",
    .tp_basicsize = sizeof(Getter),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = getter_new,
    .tp_descr_get = (descrgetfunc)getter_get,
    .tp_descr_set = (descrsetfunc)getter_set,
    .tp_dealloc = (destructor)getter_dealloc,
    .tp_members = (PyMemberDef[]){{"field", T_OBJECT_EX, offsetof(Getter, field), READONLY},
                                  {NULL}},
};
