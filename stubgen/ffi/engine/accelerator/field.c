// Getter(owner, field, offset, size, getter, setter, lowest, highest, is_number, refuses_none,
// watcher) reads a field through the ABI's getter, and writes plain values through its setter, if
// that is not 0. `field`, which is the Python descriptor that it replaces, does everything else.
#include "accelerator.h"

typedef struct {
  PyObject_HEAD PyObject *owner, *field;
  int (*get)(void* field, Cell* result);
  int (*set)(void* field, const Cell* value);
  Py_ssize_t offset, size;
  long long lowest, highest;  // the integers that the setter does not cut short
  int is_number;              // one load or store, which needs no guard
  int refuses_none;
  PyObject* watcher;  // None, or that of the List or the Dict in the field
} Getter;

static PyObject* getter_new(PyTypeObject* type, PyObject* args, PyObject* keywords) {
  PyObject *owner, *field, *watcher;
  Py_ssize_t get, set, offset, size;
  long long lowest, highest;
  int is_number, refuses_none;
  if (!PyArg_ParseTuple(args, "O!OnnnnLLppO", &PyType_Type, &owner, &field, &offset, &size, &get,
                        &set, &lowest, &highest, &is_number, &refuses_none, &watcher)) {
    return NULL;
  }
  Getter* self = (Getter*)PyType_GenericAlloc(type, 0);
  if (!self) return NULL;
  self->owner = Py_NewRef(owner);
  self->field = Py_NewRef(field);
  self->get = (int (*)(void*, Cell*))get;
  self->set = (int (*)(void*, const Cell*))set;
  self->offset = offset;
  self->size = size;
  self->lowest = lowest;
  self->highest = highest;
  self->is_number = is_number;
  self->refuses_none = refuses_none;
  self->watcher = Py_NewRef(watcher);
  return (PyObject*)self;
}

static PyObject* getter_get(Getter* self, PyObject* instance, PyObject* owner) {
  if (!instance) return Py_NewRef((PyObject*)self);
  Handle* handle = (Handle*)instance;
  if (!PyObject_TypeCheck(instance, (PyTypeObject*)self->owner) || !handle->object) {
    return PyObject_CallMethod(self->field, "__get__", "(O)", instance);
  }
  Cell value = {0};
  if (!self->is_number && take_guard()) return NULL;
  int failed = self->get((char*)handle->object + self->offset, &value);
  if (!self->is_number) drop_guard();
  if (failed) return raise_native_error();
  if (value.tag == TAG_INT) return PyLong_FromLongLong(value.integer);
  PyObject* read = decode(&value, handle->scope);
  if (self->watcher != Py_None && read && is_handle(read) && !((Handle*)read)->watcher) {
    ((Handle*)read)->watcher = Py_NewRef(self->watcher);
  }
  return read;
}

static int write_plain(Getter* self, Handle* handle, const Cell* cell) {
  void* address = (char*)handle->object + self->offset;
  Cell old = {0};  // held, so that its destructor runs after the setter, and without the GIL
  if (!self->is_number && take_guard()) return -1;
  // Some getters crash on a null reference.
  int is_empty = self->is_number || self->size < 8 || !*(void**)address;
  if (!is_empty && self->get(address, &old)) drop_native_error();
  int status = self->set(address, cell);
  if (!self->is_number) drop_guard();
  int failed = checked(status) == FAILED;
  if (old.tag >= TAG_FIRST_OBJECT) release(old.object);
  return failed ? -1 : 0;
}

static int getter_set(Getter* self, PyObject* instance, PyObject* value) {
  Cell cell;
  if (value && self->set && PyObject_TypeCheck(instance, (PyTypeObject*)self->owner) &&
      ((Handle*)instance)->object && encode_plain(value, &cell, &(Frame){0}) &&
      !(read_only_count && may_hold_read_only(&cell)) &&
      (cell.tag != TAG_NONE || !self->refuses_none) &&
      (cell.tag != TAG_INT || (self->lowest <= cell.integer && cell.integer <= self->highest))) {
    if (!write_plain(self, (Handle*)instance, &cell)) return 0;
    if (!PyErr_ExceptionMatches(PyExc_TypeError)) return -1;
    PyErr_Clear();  // nothing was written, and `field` says why in Python's words
  }
  PyObject* done = value ? PyObject_CallMethod(self->field, "__set__", "OO", instance, value)
                         : PyObject_CallMethod(self->field, "__delete__", "(O)", instance);
  Py_XDECREF(done);
  return done ? 0 : -1;
}

// `__setattr__`, where a descriptor takes the value. A subclass's slot is left to Python.
// As a `tp_setattro`, it would make Python refuse `object.__setattr__` for all our classes.
PyObject* set_field(const Request* request) {
  if (request->count != 3 || request->keywords) return NULL;
  PyObject *instance = request->args[0], *name = request->args[1], *value = request->args[2];
  PyObject* member = class_member(Py_TYPE(instance), name);
  if (!member) {
    PyErr_Clear();
    return NULL;
  }
  int is_set = 0;
  if (Py_IS_TYPE(member, GetterType)) {
    is_set = !getter_set((Getter*)member, instance, value);
  } else if (Py_IS_TYPE(member, &PyMemberDescr_Type)
                 ? PyObject_HasAttr((PyObject*)HandleType, name)
                 : PyType_GetSlot(Py_TYPE(member), Py_tp_descr_set) != NULL) {
    is_set = !PyObject_GenericSetAttr(instance, name, value);
  }
  Py_DECREF(member);
  return is_set ? Py_NewRef(Py_None) : NULL;
}

static PyObject* field_attribute(Getter* self, void* name) {
  return PyObject_GetAttrString(self->field, name);
}

static void getter_dealloc(Getter* self) {
  Py_DECREF(self->owner);
  Py_DECREF(self->field);
  Py_DECREF(self->watcher);
  free_instance(self, PyObject_Free);
}

static PyMemberDef getter_members[] = {
    {"field", T_OBJECT_EX, offsetof(Getter, field), READONLY},
    {0},
};
#define OF_FIELD(text) {.name = text, .get = (getter)field_attribute, .closure = text}
static PyGetSetDef getter_getset[] = {
    OF_FIELD("__doc__"), OF_FIELD("__class__"), OF_FIELD("fget"),
    OF_FIELD("fset"),    OF_FIELD("fdel"),      {0},
};
static PyType_Slot getter_slots[] = {
    {Py_tp_new, getter_new},
    {Py_tp_descr_get, getter_get},
    {Py_tp_descr_set, getter_set},
    {Py_tp_dealloc, getter_dealloc},
    {Py_tp_getset, getter_getset},
    {Py_tp_members, getter_members},
    {0},
};
PyType_Spec getter_spec = {
    .name = "Getter",
    .basicsize = sizeof(Getter),
    .flags = Py_TPFLAGS_DEFAULT,
    .slots = getter_slots,
};
