// Bound(plan) stands for a generated `def`. It binds keywords and defaults itself, and passes for
// a Python function with tools such as `inspect` and `unittest.mock`.
#include "accelerator.h"

typedef struct {
  PyObject_HEAD vectorcallfunc vectorcall;
  PyObject *plan, *attributes, *weak_references;
  Shortcut shortcut;  // for one from `new_shortcut`, whose `plan` is its function and context
  // The rest is filled in by the first call.
  PyObject* planned;           // the tuple that `plan` gave, which owns the members below
  PyObject *function, *adopt;  // the second is None unless this is an `__init__`
  PyObject *names, *defaults;  // two tuples with an item for each named parameter
  PyObject* reword;            // takes an error, and the arguments
  PyObject* required;          // what stands in `defaults` where there is none
  PyObject *arrays, *finish;   // as in `Parameters`
  Py_ssize_t positional_only, positional;
  Py_ssize_t fewest_plain, most_plain;  // with this many arguments, there is nothing to bind
  atomic_int is_ready;
  Check* checks;      // null if it has none
  Contract contract;  // with no slots if it has none
} Bound;

// The Python function that does the same.
static PyObject* in_python(Bound* self) {
  return self->shortcut ? Py_NewRef(TUPLE_ITEM(self->plan, 0))
                        : PyObject_GetAttrString(self->plan, "in_python");
}

static Py_ssize_t position_of(Bound* self, PyObject* keyword, Py_ssize_t from) {
  if (from < self->positional_only) from = self->positional_only;
  for (Py_ssize_t i = from; i < Py_SIZE(self->names); i++) {
    if (TUPLE_ITEM(self->names, i) == keyword) return i;  // nearly all names are interned
  }
  return -1;
}

// Fills `bound` with a value for each named parameter. Says 0 for a call that Python must judge.
static int bind_arguments(Bound* self, PyObject* const* args, Py_ssize_t count, PyObject* keywords,
                          PyObject** bound) {
  Py_ssize_t total = Py_SIZE(self->names);
  if (count > self->positional || total > MOST_NAMED) return 0;
  for (Py_ssize_t i = 0; i < total; i++) bound[i] = i < count ? args[i] : NULL;
  for (Py_ssize_t i = 0; keywords && i < Py_SIZE(keywords); i++) {
    Py_ssize_t position = position_of(self, TUPLE_ITEM(keywords, i), count);
    if (position < 0) return 0;
    bound[position] = args[count + i];
  }
  for (Py_ssize_t i = count; i < total; i++) {
    if (!bound[i] && (bound[i] = TUPLE_ITEM(self->defaults, i)) == self->required) return 0;
  }
  return 1;
}

static PyObject* construct(Bound* self, PyObject* const* args, Py_ssize_t count) {
  PyObject* made = call_checked(self->function, args + 1, count - 1, self->checks);
  PyObject* done = made ? PyObject_CallFunctionObjArgs(self->adopt, args[0], made, NULL) : NULL;
  Py_XDECREF(made);
  return done;
}

// Whether something that may be a NumPy array stands where a sequence of numbers is wanted.
static int may_have_array(Bound* self, PyObject* const* args) {
  for (Py_ssize_t i = 0; i < Py_SIZE(self->arrays); i++) {
    PyObject* value = args[PyLong_AsSsize_t(TUPLE_ITEM(self->arrays, i))];
    if (PyList_CheckExact(value) || PyTuple_Check(value) || value == Py_None) continue;
    if (!is_handle(value)) return 1;
  }
  return 0;
}

static PyObject* call_in_python(Bound* self, PyObject* const* args, size_t flags,
                                PyObject* keywords) {
  PyObject* function = in_python(self);
  PyObject* value = function ? PyObject_Vectorcall(function, args, flags, keywords) : NULL;
  Py_XDECREF(function);
  return value;
}

static PyObject* first_call(PyObject*, PyObject* const*, size_t, PyObject*);

// Has the error that is set say the parameter's name, if it is about an argument. Gives null.
static NEVER_INLINE PyObject* reworded(Bound* self, PyObject* const* args) {
  Py_ssize_t count = Py_SIZE(self->names);
  if (count > MOST_NAMED ||
      !(PyErr_ExceptionMatches(PyExc_TypeError) || PyErr_ExceptionMatches(PyExc_ValueError)))
    return NULL;
  PyObject *kind, *traceback, *given[MOST_NAMED + 1];
  PyErr_Fetch(&kind, &given[0], &traceback);
  PyErr_NormalizeException(&kind, &given[0], &traceback);
  if (traceback) PyException_SetTraceback(given[0], traceback);
  memcpy(given + 1, args, count * sizeof *args);
  Py_XDECREF(PyObject_Vectorcall(self->reword, given, count + 1, NULL));
  if (!PyErr_Occurred()) {
    PyErr_Restore(kind, given[0], traceback);
  } else {  // such as Ctrl-C
    Py_DECREF(kind);
    Py_DECREF(given[0]);
    Py_XDECREF(traceback);
  }
  return NULL;
}

static PyObject* contract_call(PyObject* object, PyObject* const* args, size_t flags,
                               PyObject* keywords) {
  Bound* self = (Bound*)object;
  if (FREE_THREADED && !atomic_load_explicit(&self->is_ready, memory_order_acquire)) {
    return first_call(object, args, flags, keywords);
  }
  PyObject *bound[MOST_NAMED], *value = NULL;
  if (bind_arguments(self, args, ARGUMENT_COUNT(flags), keywords, bound) &&
      !may_have_array(self, bound)) {
    value = call_under_contract(self->function, bound, self->checks, &self->contract);
  }
  if (value) return value;
  return PyErr_Occurred() ? reworded(self, bound) : call_in_python(self, args, flags, keywords);
}

static ALWAYS_INLINE PyObject* call_bound(Bound* self, PyObject* const* args, size_t flags,
                                          PyObject* keywords, int is_checked) {
  // Python read `vectorcall` with no ordering, so what another thread planned may not show yet.
  if (FREE_THREADED && !atomic_load_explicit(&self->is_ready, memory_order_acquire)) {
    return first_call((PyObject*)self, args, flags, keywords);
  }
  Py_ssize_t count = ARGUMENT_COUNT(flags);
  PyObject* bound[MOST_NAMED];
  PyObject* const* given = args;
  if (keywords || count < self->fewest_plain || count > self->most_plain) {
    if (!bind_arguments(self, args, count, keywords, bound)) {
      return call_in_python(self, given, flags, keywords);
    }
    args = bound;
    count = Py_SIZE(self->names);
  }
  if (is_checked && may_have_array(self, args)) return call_in_python(self, given, flags, keywords);
  PyObject* value = self->adopt != Py_None ? construct(self, args, count)
                    : is_checked
                        ? call_checked(self->function, args, count, self->checks)
                        : call(self->function, args, count, ((Handle*)self->function)->scope, 0);
  return value ? value : reworded(self, args);
}

static PyObject* plain_call(PyObject* self, PyObject* const* args, size_t flags,
                            PyObject* keywords) {
  return call_bound((Bound*)self, args, flags, keywords, 0);
}

static PyObject* checked_call(PyObject* self, PyObject* const* args, size_t flags,
                              PyObject* keywords) {
  return call_bound((Bound*)self, args, flags, keywords, 1);
}

static PyObject* finished_call(PyObject* self, PyObject* const* args, size_t flags,
                               PyObject* keywords) {
  PyObject* value = checked_call(self, args, flags, keywords);
  if (!value || value == Py_None) return value;
  // One that `call_in_python` has finished stays as it is.
  PyObject* finished = PyObject_Vectorcall(((Bound*)self)->finish, &value, 1, NULL);
  Py_DECREF(value);
  return finished;
}

static int follow_plan(Bound* self, PyObject* plan) {
  if (self->planned) return 0;  // another thread was quicker
  PyObject *checks, *fits, *contract;
  int variadic;
  if (!PyArg_ParseTuple(plan, "O!OO!O!OnnpO!O!O!OO!O", HandleType, &self->function, &self->adopt,
                        &PyTuple_Type, &self->names, &PyTuple_Type, &self->defaults,
                        &self->required, &self->positional_only, &self->positional, &variadic,
                        &PyTuple_Type, &checks, &PyTuple_Type, &fits, &PyTuple_Type, &self->arrays,
                        &self->finish, &PyTuple_Type, &contract, &self->reword) ||
      (Py_SIZE(contract) && unpack_contract(contract, &self->contract)) ||
      unpack_checks(checks, fits, &self->checks)) {
    return -1;
  }
  Py_ssize_t total = Py_SIZE(self->names);
  self->fewest_plain = total;
  self->most_plain = total != self->positional ? -1 : variadic ? PY_SSIZE_T_MAX : total;
  self->planned = Py_NewRef(plan);
  atomic_store(&self->is_ready, 1);
  self->vectorcall = self->contract.slots                    ? contract_call
                     : self->finish != Py_None               ? finished_call
                     : self->checks || Py_SIZE(self->arrays) ? checked_call
                                                             : plain_call;
  return 0;
}

static PyObject* first_call(PyObject* object, PyObject* const* args, size_t flags,
                            PyObject* keywords) {
  Bound* self = (Bound*)object;
  PyObject* plan = PyObject_CallNoArgs(self->plan);
  if (!plan) return NULL;
  int failed;
  BEGIN_ALONE_WITH(object);
  failed = follow_plan(self, plan);
  END_ALONE();
  Py_DECREF(plan);
  return failed ? NULL : self->vectorcall(object, args, flags, keywords);
}

static PyObject* bound_new(PyTypeObject* type, PyObject* args, PyObject* keywords) {
  PyObject* plan;
  if (!PyArg_ParseTuple(args, "O", &plan)) return NULL;
  Bound* self = (Bound*)PyType_GenericAlloc(type, 0);
  if (!self) return NULL;
  self->vectorcall = first_call;
  self->plan = Py_NewRef(plan);
#if FREE_THREADED && PY_VERSION_HEX >= 0x030E0000
  // As for a Python function: threads that call it then do not compete for its reference count.
  PyUnstable_Object_EnableDeferredRefcount((PyObject*)self);
#endif
  return (PyObject*)self;
}

static PyObject* shortcut_call(Bound* self, PyObject* const* args, size_t flags,
                               PyObject* keywords) {
  Request request = {args, ARGUMENT_COUNT(flags), keywords, TUPLE_ITEM(self->plan, 1)};
  PyObject* value = self->shortcut(&request);
  if (value || PyErr_Occurred()) return value;
  return PyObject_Vectorcall(TUPLE_ITEM(self->plan, 0), args, flags, keywords);
}

// shortcut(name, function, context) is `function`, with the cases that its shortcut knows done
// here.
PyObject* new_shortcut(PyObject* module, PyObject* args) {
  const char* name;
  PyObject *function, *context;
  if (!PyArg_ParseTuple(args, "sOO!", &name, &function, &PyTuple_Type, &context)) return NULL;
  Shortcut shortcut = shortcut_named(name);
  if (!shortcut) return NULL;
  Bound* self = (Bound*)PyObject_CallFunction((PyObject*)BoundType, "((OO))", function, context);
  if (!self) return NULL;
  self->shortcut = shortcut;
  self->vectorcall = (vectorcallfunc)shortcut_call;
  return (PyObject*)self;
}

static int bound_traverse(Bound* self, visitproc visit, void* arg) {
  Py_VISIT(self->plan);
  Py_VISIT(self->planned);
  Py_VISIT(self->attributes);
  return 0;
}

static void bound_dealloc(Bound* self) {
  PyObject_GC_UnTrack(self);
  if (self->weak_references) PyObject_ClearWeakRefs((PyObject*)self);
  Py_DECREF(self->plan);
  Py_XDECREF(self->planned);
  free_checks(self->checks);
  Py_XDECREF(self->attributes);
  free_instance(self, PyObject_GC_Del);
}

static PyObject* bound_get(PyObject* self, PyObject* instance, PyObject* owner) {
  if (!instance || instance == Py_None) return Py_NewRef(self);
  return PyObject_CallFunctionObjArgs(MethodType, self, instance, NULL);
}

static PyObject* as_in_python(PyObject* self, void* name) {
  PyObject* function = in_python((Bound*)self);
  PyObject* value = function ? PyObject_GetAttrString(function, name) : NULL;
  Py_XDECREF(function);
  return value;
}

static PyObject* function_class(PyObject* self, void* unused) {
  PyObject* prototype = PyObject_GetAttrString(self, "__wrapped__");
  PyObject* cls = prototype ? PyObject_Type(prototype) : NULL;
  Py_XDECREF(prototype);
  return cls;
}

static PyObject* bound_repr(PyObject* self) {
  PyObject* name = PyObject_GetAttrString(self, "__qualname__");
  PyObject* text = name ? PyUnicode_FromFormat("<function %S at %p>", name, self) : NULL;
  Py_XDECREF(name);
  return text;
}

// Pickled and copied by name, as a function is.
static PyObject* bound_reduce(PyObject* self, PyObject* unused) {
  return PyObject_GetAttrString(self, "__qualname__");
}

#define AS_IN_PYTHON(name) {name, as_in_python, NULL, NULL, name}
#define OFFSET(name, member) {name, T_PYSSIZET, offsetof(Bound, member), READONLY}

static PyMemberDef bound_members[] = {
    OFFSET("__vectorcalloffset__", vectorcall),
    OFFSET("__dictoffset__", attributes),
    OFFSET("__weaklistoffset__", weak_references),
    {0},
};
static PyGetSetDef bound_getset[] = {
    {"__dict__", PyObject_GenericGetDict},
    {"__class__", function_class},
    AS_IN_PYTHON("__code__"),
    AS_IN_PYTHON("__defaults__"),
    AS_IN_PYTHON("__kwdefaults__"),
    AS_IN_PYTHON("__globals__"),
    AS_IN_PYTHON("__closure__"),
    {0},
};
static PyMethodDef bound_methods[] = {{"__reduce__", bound_reduce, METH_NOARGS}, {0}};
static PyType_Slot bound_slots[] = {
    {Py_tp_new, bound_new},           {Py_tp_call, PyVectorcall_Call},
    {Py_tp_traverse, bound_traverse}, {Py_tp_dealloc, bound_dealloc},
    {Py_tp_descr_get, bound_get},     {Py_tp_repr, bound_repr},
    {Py_tp_members, bound_members},   {Py_tp_getset, bound_getset},
    {Py_tp_methods, bound_methods},   {0},
};
PyType_Spec bound_spec = {
    .name = "Bound",
    .basicsize = sizeof(Bound),
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_HAVE_VECTORCALL |
             Py_TPFLAGS_METHOD_DESCRIPTOR | Py_TPFLAGS_IMMUTABLETYPE,
    .slots = bound_slots,
};
